"""What changed since a commit, and which findings came with the change."""

from collections import defaultdict
from contextlib import suppress
from difflib import SequenceMatcher

from tehon.corpus.corpus import Corpus
from tehon.corpus.walk import is_document
from tehon.documents.document import Document, split_lines
from tehon.documents.sections import squeeze
from tehon.errors import FileError
from tehon.files import decode, exists_inside, inside, read_bytes
from tehon.findings import JUDGE, Finding, harshest
from tehon.rules import git
from tehon.rules.check import check
from tehon.rules.dismissals import identity
from tehon.rules.lost_links import EarlierTargets

# A line that several deleted files had says nothing about which of them was renamed.
_TELLING = 5
# Today's findings that are old, by rule, cause and line; and the earlier findings that are gone.
_Comparison = tuple[set[tuple[str, str, int]], list[Finding]]


class Changes:
    """`earlier` holds the former path and text of each changed document that had one."""

    def __init__(
        self, corpus: Corpus, paths: list[str], earlier: dict[str, tuple[str, str]], targets: EarlierTargets
    ) -> None:
        self.paths = paths
        self._corpus = corpus
        self._changed = set(paths)
        self._earlier = earlier
        self._earlier_targets = targets
        self._old: dict[str, _Comparison] = {}

    def is_new(self, document: Document, finding: Finding) -> bool:
        if document.path not in self._earlier:
            return document.path in self._changed
        path, text = self._earlier[document.path]
        if finding.rule == JUDGE:
            line = document.lines[min(finding.line, len(document.lines)) - 1]
            return squeeze(line) not in "".join(text.split())
        if finding.rule == "dead-link" and self._earlier_targets.had(path, finding.cause):
            return True  # the text is old, but the link worked then
        return (finding.rule, finding.cause, finding.line) not in self._compared(document)[0]

    def fixed(self, document: Document) -> list[Finding]:
        """What the rules found in the earlier text, at its lines, and find no more."""
        return self._compared(document)[1] if document.path in self._earlier else []

    def _compared(self, document: Document) -> _Comparison:
        if document.path not in self._old:
            self._old[document.path] = self._compare(document, self._earlier[document.path][1])
        return self._old[document.path]

    def _compare(self, document: Document, text: str) -> _Comparison:
        """Each earlier finding accounts for one of today's: the same one, else one on a like line."""
        try:
            before = Document(document.path, text)
        except FileError:
            return set(), []
        earlier = defaultdict(list)
        for finding in check(before, self._corpus):
            earlier[finding.rule, finding.cause].append((identity(before, finding), finding))
        today = check(document, self._corpus)
        old: set[tuple[str, str, int]] = set()
        for exact in (True, False):
            for finding in today:
                key = finding.rule, finding.cause, finding.line
                known, name = earlier[key[:2]], identity(document, finding)
                for index, (earlier_name, twin) in enumerate(() if key in old else known):
                    same = earlier_name == name if exact else _alike(twin.quote, finding.quote)
                    if same and harshest(twin.severity, finding.severity) == twin.severity:
                        old.add(key)
                        del known[index]
                        break
        # Adding some of many missing sections regroups the rest, but loses none.
        lost = {section.key for section in before.sections} - {section.key for section in document.sections}
        old |= {(f.rule, f.cause, f.line) for f in today if f.rule == "missing-section" and not lost}
        return old, [finding for left in earlier.values() for _, finding in left]


def _alike(first: str, second: str) -> bool:
    return SequenceMatcher(None, first, second).ratio() >= 0.75


def changes_since(corpus: Corpus, ref: str) -> Changes:
    files = git.files_at_merge_base(corpus.root, ref)
    # git may compose a name that the disk does not.
    files = {corpus.listed(path) or path: name for path, name in files.items()}
    now = {path: _bytes(corpus, path) for path in corpus.selected}
    differing = {p: data for p, data in now.items() if p not in files or not git.is_object(data, files[p])}
    edited = [path for path in differing if path in files]
    added = [path for path in differing if path not in files]
    gone = [
        p for p in files if p not in corpus.summaries and is_document(p) and not exists_inside(corpus.root, p)
    ]
    objects = git.read_objects(corpus.root, [files[path] for path in (*edited, *gone)])
    before = {path: _text(corpus, objects[files[path]]) for path in (*edited, *gone)}
    texts = {path: _text(corpus, data) for path, data in differing.items()}
    # A checkout may have turned LF into CRLF.
    same = {p for p in edited if texts[p] and split_lines(texts[p]) == split_lines(before[p])}
    sources = {path: path for path in edited if path not in same}
    sources |= _renames({path: texts[path] for path in added}, {path: before[path] for path in gone})
    earlier = {path: (source, before[source]) for path, source in sources.items()}
    changed = [path for path in differing if path not in same]
    targets = EarlierTargets(corpus, files, before)
    for path in filter(targets.has_lost_one, sorted(set(corpus.selected).difference(changed))):
        changed.append(path)
        earlier[path] = path, _text(corpus, now[path])
    return Changes(corpus, changed, earlier, targets)


def _bytes(corpus: Corpus, path: str) -> bytes:
    """An unreadable file counts as changed, so that its error is reported."""
    with suppress(FileError):
        return read_bytes(inside(corpus.root, path), path)
    return b"\0"


def _text(corpus: Corpus, data: bytes) -> str:
    with suppress(FileError):
        return decode(data, "", corpus.config.encoding)[0]
    return ""


def _renames(added: dict[str, str], gone: dict[str, str]) -> dict[str, str]:
    """For each new file, the deleted one that had more than half of its lines."""
    holders = defaultdict(list)
    for path, text in gone.items():
        for line in _lines(text):
            holders[line].append(path)
    renames = {}
    for path, text in added.items():
        lines = _lines(text)
        candidates = {old for line in lines if len(holders[line]) <= _TELLING for old in holders[line]}
        shared, source = max(((len(lines & _lines(gone[old])), old) for old in candidates), default=(0, ""))
        if shared * 2 > len(lines):
            renames[path] = source
    return renames


def _lines(text: str) -> set[str]:
    return set(map(squeeze, split_lines(text))) - {""}

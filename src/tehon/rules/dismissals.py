"""Findings that a maintainer has silenced, each with a reason.

They are kept one to a line, sorted, so that two branches' dismissals merge.
"""

import os
from collections import defaultdict

import msgspec
from msgspec import Struct

from tehon.corpus.corpus import Corpus
from tehon.documents.document import Document
from tehon.documents.sections import squeeze
from tehon.errors import UsageError, as_usage_error
from tehon.files import (
    STATE_FOLDER,
    composed,
    digest,
    inside,
    named_errors,
    read_text,
    scratch_folder,
    write_bytes,
)
from tehon.findings import JUDGE, Finding

DISMISSALS_FILE = "tehon-dismissed.jsonl"
VERSION = 1
# These are about a section or the whole document, whatever line they are shown on.
_BY_CAUSE_ALONE = {
    "missing-section",
    "empty-section",
    "thin-section",
    "thin-document",
    "boilerplate",
    "front-matter",
    "dead-link",
    "duplicate-id",
    "duplicate-section",
    "related-document",
}


class Dismissal(Struct, frozen=True, kw_only=True):
    """`passage` names the text that the finding is on. `message` and `reason` are for people."""

    document: str
    rule: str
    cause: str
    passage: str
    reason: str
    message: str = ""
    version: int = VERSION


def fingerprint(document_name: str, finding: Finding) -> str:
    """Names a finding across runs, whatever its line, its counts or a judge's wording."""
    quote = "" if finding.rule in _BY_CAUSE_ALONE else _plain(finding.quote)
    return digest(document_name, finding.rule, _cause(finding), quote)


def identity(document: Document, finding: Finding) -> tuple[str, str, str]:
    """The rule, cause and passage: what stays the same while other parts of the file are edited."""
    if finding.rule in _BY_CAUSE_ALONE:
        return finding.rule, finding.cause, ""
    line = min(finding.line, len(document.lines))
    section, passage = document.section_at(line), document.passage_at(line)
    # A paragraph may be wrapped anew, while a table's rows and lines of code are each their own.
    text = (
        str(passage.mark) if passage and passage.kind == "paragraph" else _plain(document.visible[line - 1])
    )
    return finding.rule, _cause(finding), digest(section.key if section else "", text)


def _cause(finding: Finding) -> str:
    return finding.viewpoint if finding.rule == JUDGE else finding.cause


def _plain(text: str) -> str:
    return composed(squeeze(text))


def is_dismissed(corpus: Corpus, document: Document, finding: Finding) -> bool:
    known = _known(corpus)
    if not known:
        return False
    silenced = set().union(
        *(known.get(composed(it), ()) for it in (corpus.name_of(document.path), document.path))
    )
    if not silenced:
        return False
    rule, cause, passage = identity(document, finding)
    return any((rule, composed(name), passage) in silenced for name in (cause, *finding.also))


def dismiss(corpus: Corpus, document: Document, finding: Finding, reason: str) -> None:
    from filelock import FileLock

    if not reason.strip():
        raise UsageError("A dismissal needs a reason. Say why the finding does not apply.")
    name = composed(corpus.name_of(document.path))
    rule, cause, passage = identity(document, finding)
    # A judge may file the same defect under any of these next time.
    causes = set(map(composed, (cause, *finding.also) if rule == JUDGE else (cause,)))
    lock = FileLock(scratch_folder(corpus.root, "locks") / "dismissals")
    with named_errors(f"{STATE_FOLDER}/locks", "written"), lock:
        entries = {(d.document, d.rule, d.cause, d.passage): d for d in _read(corpus)}
        for cause in causes:
            entries[name, rule, cause, passage] = Dismissal(
                document=name,
                rule=rule,
                cause=cause,
                passage=passage,
                reason=reason.strip(),
                message=finding.message,
            )
        lines = msgspec.json.Encoder().encode_lines([entries[key] for key in sorted(entries)])
        write_bytes(inside(corpus.root, DISMISSALS_FILE), lines, DISMISSALS_FILE)
    _known(corpus).setdefault(name, set()).update((rule, cause, passage) for cause in causes)


def _known(corpus: Corpus) -> dict[str, set[tuple[str, str, str]]]:
    def index() -> dict[str, set[tuple[str, str, str]]]:
        known = defaultdict(set)
        for entry in _read(corpus):
            known[composed(entry.document)].add((entry.rule, composed(entry.cause), entry.passage))
        return known

    return corpus.once("dismissals", index)


def _read(corpus: Corpus) -> list[Dismissal]:
    if not os.path.lexists(corpus.root / DISMISSALS_FILE):
        return []
    with as_usage_error():
        text = read_text(inside(corpus.root, DISMISSALS_FILE), DISMISSALS_FILE)
    return [_entry(line, number) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _entry(line: str, number: int) -> Dismissal:
    place = f"{DISMISSALS_FILE}: line {number}"
    try:
        version = msgspec.json.decode(line, type=_Versioned).version
        if version > VERSION:
            raise UsageError(f"{place} is of version {version}, newer than this tehon reads. Upgrade tehon.")
        return msgspec.json.decode(line, type=Dismissal)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{place}: {error}. Mend or delete that line.") from error


class _Versioned(Struct):
    version: int = VERSION

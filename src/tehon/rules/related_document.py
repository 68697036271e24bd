"""A document names a related one that does not exist, or that tells another story."""

import re
from collections.abc import Iterator
from itertools import takewhile

from tehon.corpus.roles import stem
from tehon.rules.subject import Defect, Subject
from tehon.specdojo import layout

_NAME = re.compile(r"[\w-]{1,100}(?=\.md\b)", re.ASCII)


def related_document(subject: Subject) -> Iterator[Defect]:
    corpus, summary = subject.corpus, subject.summary
    # Without ids of its own, `template: splash` names a page layout.
    if not (summary.specdojo or summary.id):
        return
    for key, names in summary.declares.items():
        for name in names:
            other = corpus.find(name)
            values: dict[str, object] = {"key": key, "name": name}
            if other is None:
                if summary.specdojo or key != "template":
                    yield Defect("no_such_document", "major", subject.key_line(key), name, values)
            elif subject.kind.name == "rulebook":
                theirs = corpus.relations.declares(other).get("rulebook", [])
                if theirs and summary.id not in theirs:
                    values["theirs"] = theirs[0]
                    yield Defect("not_mutual", "minor", subject.key_line(key), f"{name} {theirs[0]}", values)
    if summary.specdojo and subject.kind.name not in ("sample", "template"):
        for key, names in layout.declared_links(subject.document.meta, layout.BASIS_KEYS).items():
            for name in (name for name in names if corpus.find(name) is None):
                yield Defect(
                    "no_such_document", "minor", subject.key_line(key), name, {"key": key, "name": name}
                )
    if rival := rival_rulebook(subject):
        declared = summary.declares["rulebook"][0]
        values = {"declared": declared, "cited": corpus.name_of(rival)}
        yield Defect(
            "two_rulebooks", "major", subject.key_line("rulebook"), f"{declared} {stem(rival)}", values
        )


def rival_rulebook(subject: Subject) -> str | None:
    """The rulebook that the text cites in place of the declared one, where the file's name agrees."""
    corpus = subject.corpus
    declared = corpus.declared(subject.summary, "rulebook")
    if declared is None:
        return None
    kind = corpus.kind_of(declared)
    by_stem = corpus.once(
        ("stems", kind), lambda: {stem(path): path for path in corpus.members.get(kind, ())}
    )
    document = subject.document
    lines = (line for line in document.visible[document.front.end :] if ".md" in line)
    cited = {by_stem.get(name.lower()) for line in lines for name in _NAME.findall(line)}
    cited |= {corpus.find(link.target) for link in document.body.links if link.wiki}
    rivals = [path for path in cited if path and corpus.kind_of(path) == kind]

    def closeness(path: str) -> int:
        pairs = zip(stem(path).split("-"), stem(subject.path).split("-"), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    return rivals[0] if len(rivals) == 1 and closeness(rivals[0]) > closeness(declared) else None

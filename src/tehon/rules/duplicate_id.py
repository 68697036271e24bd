"""Another document has the same id."""

from collections.abc import Iterator
from posixpath import basename, dirname

from tehon.rules.subject import Defect, Subject


def duplicate_id(subject: Subject) -> Iterator[Defect]:
    name = subject.summary.id
    if name and subject.role != "template":
        rivals = (path for path in subject.corpus.relations.holders(name) if _clashes(subject, path))
        if rival := next(rivals, None):
            yield Defect("duplicate_id", "major", subject.key_line("id"), name, {"id": name, "other": rival})


def _clashes(subject: Subject, other: str) -> bool:
    """Site generators scope an id to its folder, and a translation keeps that of its original."""
    corpus = subject.corpus
    if other == subject.path or corpus.placement(other).role == "template":
        return False
    if dirname(other) == dirname(subject.path):
        return basename(other).split(".")[0] != basename(subject.path).split(".")[0]
    summary = corpus.summaries[other]
    if subject.summary.specdojo and summary.specdojo:
        return True
    one_series = subject.kind.declared and (
        corpus.kind_of(other) == subject.kind or not summary.id.isdecimal()
    )
    return one_series and basename(other) != basename(subject.path)

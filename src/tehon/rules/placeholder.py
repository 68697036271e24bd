"""A mark stands where text is still to come."""

from collections import defaultdict
from collections.abc import Iterator

from tehon.corpus.vocabulary import words
from tehon.rules.subject import Defect, Subject

_PROSE = 120


def placeholder(subject: Subject) -> Iterator[Defect]:
    if subject.role == "template" or not subject.summary.placeholders:
        return
    groups = defaultdict(list)
    for mark in subject.summary.placeholders:
        passage = subject.document.passage_at(mark.line)
        # A column of them is one thing left undone.
        line = passage.line if passage and passage.kind == "table" else mark.line
        # "Its name is TBD", amid the prose of a good document, was accepted as an open point.
        amid_prose = passage is not None and passage.kind != "table" and passage.size > _PROSE
        deferred = subject.good and amid_prose and mark.text in words("deferring_marks")
        groups[line, mark.text.strip("_ ").casefold(), deferred].append(mark)
    for (_, cause, deferred), marks in groups.items():
        first = marks[0]
        yield Defect(
            "placeholders" if len(marks) > 1 else "placeholder",
            "minor" if first.mild or deferred or subject.role == "housekeeping" else "major",
            first.line,
            cause,
            {"text": first.text, "count": len(marks)},
        )

"""A mark stands where text is still to come."""

from collections import defaultdict
from collections.abc import Iterator

from tehon.corpus.vocabulary import words
from tehon.rules.subject import Defect, Subject
from tehon.specdojo.layout import kata_kind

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
        amid_text = passage is not None and passage.size > _PROSE
        amid_prose = amid_text and passage is not None and passage.kind != "table"
        deferred = subject.good and amid_prose and mark.text in words("deferring_marks")
        # A SpecDojo sample shows, among other things, how to mark an open point.
        deferred = deferred or (amid_text and kata_kind(subject.path) == "sample")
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

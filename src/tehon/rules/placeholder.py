"""A mark stands where text is still to come."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from tehon.rules.subject import Defect, Subject


def placeholder(subject: Subject) -> Iterator[Defect]:
    if subject.role == "template" or not subject.summary.placeholders:
        return
    passages = subject.document.passages
    starts = [passage.line for passage in passages]
    groups = defaultdict(list)
    for mark in subject.summary.placeholders:
        index = bisect_right(starts, mark.line) - 1
        # A column of them is one thing left undone.
        in_table = index >= 0 and passages[index].kind == "table" and mark.line <= passages[index].end
        groups[starts[index] if in_table else mark.line, mark.text.strip("_ ").casefold()].append(mark)
    for (_, cause), marks in groups.items():
        first = marks[0]
        yield Defect(
            "placeholders" if len(marks) > 1 else "placeholder",
            "minor" if first.mild or subject.role == "housekeeping" else "major",
            first.line,
            cause,
            {"text": first.text, "count": len(marks)},
        )

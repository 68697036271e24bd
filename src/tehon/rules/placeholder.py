"""A mark stands where text is still to come."""

from collections.abc import Iterator

from tehon.rules.subject import Defect, Subject


def placeholder(subject: Subject) -> Iterator[Defect]:
    if subject.role == "template":
        return
    for mark in subject.summary.placeholders:
        remark = mark.in_code or subject.role == "housekeeping"
        cause = mark.text.strip("_ ").casefold()
        yield Defect("placeholder", "minor" if remark else "major", mark.line, cause, {"text": mark.text})

"""The whole document is a fraction of the size of its kind's good ones."""

from collections.abc import Iterator

from tehon.rules.subject import Defect, Subject


def thin_document(subject: Subject) -> Iterator[Defect]:
    if subject.role != "member":
        return
    size, usual = subject.summary.size, subject.norm.size
    # A folder of unlike pages has no proper length.
    uniform = any(section.expected or section.usual for section in subject.norm.sections)
    line = subject.document.first_line
    if not size:
        has_kind = uniform or subject.summary.specdojo or not subject.document.front.data
        yield Defect("empty_document", "major" if has_kind else "minor", line, "")
    elif uniform and size * 2 <= usual.low and size * 4 <= usual.typical:
        values = {"size": size, "typical": usual.typical, "kind": subject.kind.name}
        yield Defect(
            "thin_document",
            "major" if size * 3 <= usual.low and not subject.good else "minor",
            line,
            "",
            values,
        )

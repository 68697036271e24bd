"""The whole document is a fraction of the size of its kind's good ones."""

from collections.abc import Iterator

from tehon.findings import Severity
from tehon.rules.own_text import own_size
from tehon.rules.subject import Defect, Subject


def thin_document(subject: Subject) -> Iterator[Defect]:
    if subject.role != "member":
        return
    usual = subject.norm.size
    # A folder of unlike pages has no proper length.
    uniform = any(section.expected or section.usual for section in subject.norm.sections)
    if not subject.summary.size:
        severity: Severity = "major" if uniform or subject.summary.status else "minor"
        yield Defect("empty_document", severity, subject.document.first_line, "")
    elif uniform and usual.low and not subject.is_stranger:
        size = own_size(subject, 1, len(subject.document.lines), usual.low // 2 + 1)
        if size * 2 <= usual.low and size * 4 <= usual.typical:
            yield Defect(
                "thin_document" if size == subject.summary.size else "padded_document",
                "major" if size * 3 <= usual.low and not subject.good else "minor",
                subject.document.first_line,
                "",
                {"size": size, "typical": usual.typical, "kind": subject.kind.name},
            )

"""A section says far less than the same section of any good document."""

from collections.abc import Iterator

from tehon.findings import Severity
from tehon.rules.subject import Defect, Subject

# About a sentence. A longer section may be short, but is not for a rule to call a gap.
_A_LINE = {"en": 80, "ja": 40}


def thin_section(subject: Subject) -> Iterator[Defect]:
    for norm in subject.norm.sections:
        section = subject.sections.get(norm.key)
        if section is None or not section.size or not (norm.expected or norm.usual):
            continue
        size = section.size
        if size >= norm.low_size or size * 3 > norm.typical_size:
            continue
        if any(
            section.line < mark.line <= section.end and not mark.in_code
            for mark in subject.summary.placeholders
        ):
            continue  # the placeholder says it better
        a_line = size <= _A_LINE[subject.document.language]
        gutted = a_line and size * 3 <= norm.low_size and size * 6 <= norm.typical_size
        if a_line or size * 2 <= norm.low_size:
            values = {
                "title": section.title,
                "size": size,
                "typical": norm.typical_size,
                "kind": subject.kind.name,
            }
            severity: Severity = "major" if gutted and norm.expected else "minor"
            yield Defect("thin_section", severity, section.line, norm.key, values)

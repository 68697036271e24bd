"""A section that the kind's good documents have, or that its template or rulebook requires, is absent."""

from collections.abc import Iterator

from tehon.corpus.roles import serial
from tehon.rules.subject import Defect, Subject


def missing_section(subject: Subject) -> Iterator[Defect]:
    wanted = subject.norm.sections
    # Where only its folder speaks for its kind, a page with none of the outline may be something else.
    stranger = not (subject.sections or subject.kind.declared or serial(subject.path) is not None)
    for place, section in enumerate(wanted):
        if (section.expected or section.usual) and section.key not in subject.sections:
            later = (subject.sections.get(other.key) for other in wanted[place + 1 :])
            following = next(filter(None, later), None)
            yield Defect(
                "missing_section",
                "major" if section.expected and not stranger else "minor",
                following.line if following else subject.document.first_line,
                section.key,
                {"title": section.title, "evidence": subject.evidence(section)},
            )

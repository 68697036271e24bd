"""A section that the kind's good documents have, or that its template or rulebook requires, is absent."""

from collections.abc import Iterator

from tehon.corpus.norm import SectionNorm
from tehon.corpus.vocabulary import words
from tehon.findings import Severity
from tehon.rules.related_document import rival_rulebook
from tehon.rules.subject import Defect, Subject

# From this many on, the first is named alone and the rest together: the document has another outline.
_MANY = 5


def missing_section(subject: Subject) -> Iterator[Defect]:
    absent = [s for s in subject.norm.sections if s.key not in subject.sections and (s.expected or s.usual)]
    if not absent or subject.corpus.status_of(subject.path) in words("standing_statuses"):
        return
    unsure = subject.is_stranger or _has_own_outline(subject, absent) or rival_rulebook(subject) is not None
    serious = [section for section in absent if section.expected and not unsure]
    yield from _report(subject, serious, "major")
    yield from _report(subject, [section for section in absent if section not in serious], "minor")


def _has_own_outline(subject: Subject, absent: list[SectionNorm]) -> bool:
    """It was accepted with headings of its own in place of half the usual ones, like a charter among RFCs."""
    usual = sum(section.usual for section in subject.norm.sections)
    if not subject.good or len(absent) < max(2, usual / 2) or "rulebook" in subject.summary.declares:
        return False
    known = set(subject.sections.values())
    return sum(bool(section.size) for section in subject.summary.sections if section not in known) >= 2


def _report(subject: Subject, absent: list[SectionNorm], severity: Severity) -> Iterator[Defect]:
    for section in absent if len(absent) < _MANY else absent[:1]:
        values: dict[str, object] = {"title": section.title, "evidence": subject.evidence(section)}
        yield Defect("missing_section", severity, _place(subject, section), section.key, values)
    if len(absent) >= _MANY:
        rest = absent[1:]
        weakest = min(rest, key=lambda section: (section.stated_by is not None, section.count))
        values = {"titles": subject.listed(s.title for s in rest), "evidence": subject.evidence(weakest)}
        yield Defect("missing_sections", severity, subject.document.first_line, "outline", values)


def _place(subject: Subject, section: SectionNorm) -> int:
    """The heading that it would come before, else the one that it would follow."""
    wanted = subject.norm.sections
    index = wanted.index(section)
    neighbours = (subject.sections.get(other.key) for other in (*wanted[index + 1 :], *wanted[index::-1]))
    return next((found.line for found in neighbours if found), subject.document.first_line)

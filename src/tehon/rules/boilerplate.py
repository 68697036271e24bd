"""Sections are word for word those of other documents, so they say nothing about this one's subject."""

from collections.abc import Iterator

from tehon.corpus.summary import title_section
from tehon.documents.passages import Passage, between
from tehon.documents.sections import Section
from tehon.findings import Severity
from tehon.rules.own_text import came_first, own_size
from tehon.rules.subject import Defect, Subject

# The share of a section that must be borrowed, and the share of the document that makes it serious.
_OF_A_SECTION = 0.7
_OF_THE_DOCUMENT = 0.4
_SMALLEST = {"en": 80, "ja": 40}


def boilerplate(subject: Subject) -> Iterator[Defect]:
    if subject.role != "member" or not subject.shared:
        return
    document = subject.document
    borrowed = [p for p in document.passages if p.mark in subject.shared and _is_stock(subject, p)]
    if borrowed and subject.template:
        from_template = {passage.mark for passage in subject.template.passages}
        borrowed = [passage for passage in borrowed if passage.mark not in from_template]
    found = list(_borrowed_sections(subject, borrowed)) if borrowed else []
    taken = [passage for passage in borrowed if not came_first(subject, passage)]
    if found and not subject.good and _fill(subject, taken, 1, len(document.lines), _OF_THE_DOCUMENT):
        yield _defect(subject, [section for section, _ in found], taken, "major")
        return
    for section, passages in found:
        if section.size >= _SMALLEST[document.language]:
            yield _defect(subject, [section], passages, "minor")


def _defect(subject: Subject, sections: list[Section], passages: list[Passage], severity: Severity) -> Defect:
    largest = max(passages, key=lambda passage: passage.size)
    shared = subject.shared[largest.mark]
    titles = subject.listed(section.title for section in sections)
    values = {"titles": titles, "count": shared.others, "example": shared.example}
    wording = "boilerplate" if shared.others > 1 else "copied"
    return Defect(wording, severity, sections[0].line, f"{largest.mark:x}", values)


def _fill(subject: Subject, passages: list[Passage], line: int, end: int, share: float) -> bool:
    """Measured against original text alone, so that more padding does not thin them out."""
    size = sum(passage.size for passage in passages)
    allowed = size * (1 - share) / share
    return size > 0 and own_size(subject, line, end, allowed + 1, "shared") <= allowed


def _is_stock(subject: Subject, passage: Passage) -> bool:
    shared = subject.shared[passage.mark]
    # A SpecDojo rulebook quotes its sample.
    quoted = subject.summary.specdojo and subject.corpus.kind_of(shared.example) != subject.kind
    # Text that good documents share is fine, and a good document is not blamed for what drafts took from it.
    blamed = shared.good == 1 or not (shared.good or subject.good)
    return blamed and not (quoted and shared.others == 1)


def _borrowed_sections(subject: Subject, borrowed: list[Passage]) -> Iterator[tuple[Section, list[Passage]]]:
    """The outermost such sections, each with its borrowed passages."""
    title = title_section(subject.document)
    covered = 0
    for section in subject.document.sections:
        if section.line > covered and section is not title:
            inside = between(borrowed, section.line, section.end)
            if _fill(subject, inside, section.line, section.end, _OF_A_SECTION):
                covered = section.end
                yield section, inside

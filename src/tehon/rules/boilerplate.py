"""Sections are word for word those of other documents, so they say nothing about this one's subject."""

from collections.abc import Iterator

from tehon.corpus.summary import title_section
from tehon.documents.passages import Passage, between
from tehon.documents.sections import Section
from tehon.rules.own_text import is_borrowed
from tehon.rules.subject import Defect, Subject

# The share of a section that must be borrowed, and the share of the document that makes it serious.
_OF_A_SECTION = 0.7
_OF_THE_DOCUMENT = 0.4
_SMALLEST = {"en": 80, "ja": 40}


def boilerplate(subject: Subject) -> Iterator[Defect]:
    if subject.role != "member":
        return
    document, sharing = subject.document, subject.corpus.sharing
    borrowed = [passage for passage in document.passages if is_borrowed(subject, passage)]
    if borrowed and subject.template:
        from_template = {passage.mark for passage in subject.template.passages}
        borrowed = [passage for passage in borrowed if passage.mark not in from_template]
    if not borrowed:
        return
    found = list(_borrowed_sections(subject, borrowed))
    if not found:
        return
    # With one other document there is no telling which came first.
    stock = sum(passage.size for passage in borrowed if sharing.of(passage.mark, subject.path).others > 1)
    copied = sum(passage.size for passage in borrowed if sharing.of(passage.mark, subject.path).good)
    serious = max(stock, copied) >= _OF_THE_DOCUMENT * document.size and not subject.good
    groups = [found] if serious else [[item] for item in found]
    for group in groups:
        largest = max((passage for _, passage in group), key=lambda passage: passage.size)
        shared = sharing.of(largest.mark, subject.path)
        if serious or group[0][0].size >= _SMALLEST[document.language]:
            titles = subject.listed(section.title for section, _ in group)
            yield Defect(
                "boilerplate" if shared.others > 1 else "copied",
                "major" if serious else "minor",
                group[0][0].line,
                f"{largest.mark:x}",
                {"titles": titles, "count": shared.others, "example": shared.example},
            )


def _borrowed_sections(subject: Subject, borrowed: list[Passage]) -> Iterator[tuple[Section, Passage]]:
    """The outermost such sections, each with its largest borrowed passage."""
    title = title_section(subject.document)
    covered = 0
    for section in subject.document.sections:
        if section.line > covered and section is not title:
            inside = between(borrowed, section.line, section.end)
            if inside and sum(passage.size for passage in inside) >= _OF_A_SECTION * section.size:
                covered = section.end
                yield section, max(inside, key=lambda passage: passage.size)

"""A heading has nothing under it."""

from collections.abc import Iterator
from itertools import zip_longest

from tehon.corpus.expectation import FEWEST_GOOD, MOST, NEARLY_ALL
from tehon.corpus.summary import title_section
from tehon.rules.own_text import other_place, own_size
from tehon.rules.subject import Defect, Subject

# "Not applicable." may rightly stand under several headings.
_A_PHRASE = 40
_A_WORD = 10


def empty_section(subject: Subject) -> Iterator[Defect]:
    if subject.role == "member":
        yield from _hollow(subject)
        if not all(section.size for section in subject.document.sections):
            yield from _empty(subject)


def _hollow(subject: Subject) -> Iterator[Defect]:
    """Filled only by repeating other text. Where its usual size is known, thin-section says so."""
    for norm in subject.norm.sections if subject.copies else ():
        section = subject.sections.get(norm.key)
        if not (section and section.size > _A_PHRASE and norm.expected and not norm.low_size):
            continue
        if not own_size(subject, section.line, section.end, 1, "repeated"):
            values: dict[str, object] = {"title": section.title, "place": other_place(subject, section)}
            yield Defect("hollow_section", "major", section.line, section.key, values)


def _empty(subject: Subject) -> Iterator[Defect]:
    sections = subject.document.sections
    wanted = {subject.sections[n.key].line: n for n in subject.norm.sections if n.key in subject.sections}
    title = title_section(subject.document)
    covered = 0
    for section, following in zip_longest(sections, sections[1:]):
        if section.size or section.line <= covered or section is title or not section.key:
            continue
        norm = wanted.get(section.line)
        if norm and norm.count >= FEWEST_GOOD and norm.filled <= 0.5:
            continue  # good documents leave it empty too
        if norm is None and following and (section is sections[0] or following.line == section.line + 1):
            continue  # a title, or a heading in two lines
        covered = section.end
        # Where good documents often answer "None.", an accepted blank means the same.
        excused = subject.good and norm and (norm.filled < NEARLY_ALL or 0 < norm.low_size <= _A_WORD)
        if norm and norm.expected and norm.filled >= MOST and not excused:
            values: dict[str, object] = {"title": section.title, "evidence": subject.evidence(norm)}
            yield Defect("empty_expected", "major", section.line, section.key, values)
        else:
            yield Defect("empty_section", "minor", section.line, section.key, {"title": section.title})

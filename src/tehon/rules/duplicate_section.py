"""Two sections under one parent have the same heading."""

from collections.abc import Iterator

from tehon.documents.sections import Section, bare_title
from tehon.files import composed
from tehon.rules.subject import Defect, Subject
from tehon.widths import narrow_forms


def duplicate_section(subject: Subject) -> Iterator[Defect]:
    sections = subject.document.sections
    if subject.role != "member" or len({section.key for section in sections}) == len(sections):
        return
    parents: list[Section] = []
    seen: dict[tuple[int, int, str], Section] = {}
    reported = set()
    for section in sections:
        while parents and parents[-1].level >= section.level:
            parents.pop()
        # The whole title, for "Limits (read)" and "Limits (write)" have one key.
        title = composed(narrow_forms(bare_title(section.title))).casefold()
        place = parents[-1].line if parents else 0, section.level, title
        first = seen.setdefault(place, section)
        if first is not section and section.key and section.key not in reported:
            reported.add(section.key)
            stands_for = subject.sections.get(section.key)
            serious = stands_for in (first, section) and subject.is_expected(stands_for) and not subject.good
            values: dict[str, object] = {"title": section.title, "first": first.line}
            yield Defect(
                "duplicate_section", "major" if serious else "minor", section.line, section.key, values
            )
        parents.append(section)

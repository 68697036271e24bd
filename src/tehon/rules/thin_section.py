"""A section says far less than the same section of the good documents."""

from collections.abc import Iterator

from tehon.corpus.norm import SectionNorm
from tehon.corpus.summary import has_gap
from tehon.corpus.vocabulary import pattern
from tehon.documents.passages import Passage, between
from tehon.documents.sections import Section, heading_key
from tehon.findings import Severity
from tehon.rules.own_text import came_first, has_it_there, other_place, own_size
from tehon.rules.subject import Defect, Subject
from tehon.rules.template_text import left_over

# About a sentence. A longer section may be short, but is not for a rule to call a gap.
_A_LINE = {"en": 80, "ja": 40}
# Titles with so many letters in a row in common are on one subject.
_A_SUBJECT = {"en": 12, "ja": 6}


def thin_section(subject: Subject) -> Iterator[Defect]:
    line = _A_LINE[subject.document.language]
    for norm in subject.norm.sections:
        section = subject.sections.get(norm.key)
        if section is None or not section.size or not norm.low_size or has_gap(subject.summary, section):
            continue
        # A section that is one line everywhere is a formula, such as a licence, and rightly copied.
        formula = norm.typical_size <= line
        enough = min(norm.low_size, max(line, norm.low_size // 3) + 1)
        size = own_size(subject, section.line, section.end, enough, "repeated" if formula else "borrowed")
        if size >= enough or size * 2 > norm.typical_size:
            continue
        a_line = size <= line
        if not ((a_line and norm.count * 2 > norm.among) or (size * 3 <= norm.low_size and norm.expected)):
            continue
        inside = between(subject.document.passages, section.line, section.end)
        # A table, a command or a few items may say all there is to say in fewer characters than a sentence.
        kinds = [p.kind for p in inside if p.mark not in subject.copies and p.mark not in subject.shared]
        terse = "table" in kinds or "code" in kinds or kinds.count("list") > 1
        if terse and subject.good:
            continue
        if len(inside) == 1 and norm.expected and left_over(subject, inside):
            continue  # template-text says so
        serious = a_line and not terse and _is_gutted(subject, section, norm, size)
        values = {"title": section.title, "size": size, "typical": norm.typical_size}
        wording = "thin_section"
        if section.size >= norm.low_size or not size:
            wording = "padded_section" if size else "hollow_section"
            values["place"] = other_place(subject, section)
            serious = serious and (size > 0 or not _is_kindred(subject, inside))
        severity: Severity = "major" if serious else "minor"
        yield Defect(wording, severity, section.line, norm.key, values | {"kind": subject.kind.name})


def _is_gutted(subject: Subject, section: Section, norm: SectionNorm, size: int) -> bool:
    if not norm.expected or size * 3 > norm.low_size or size * 6 > norm.typical_size:
        return False
    # People accepted a good document as it stands, and one on a small matter is brief throughout.
    brief = subject.summary.size * 3 < subject.norm.size.typical
    if subject.good and (brief or size * 2 > _A_LINE[subject.document.language]):
        return False
    # "None." may be the whole truth.
    text = " ".join(subject.document.visible[section.line : section.end]).strip(" *_-(（")
    return section.size >= norm.low_size or not pattern("nothing_to_say").match(text)


def _is_kindred(subject: Subject, passages: list[Passage]) -> bool:
    """Good documents rightly share a whole section now and then, as do drafts on one subject.

    Nor is a draft to blame for a later one's copy of its section.
    """
    if not all(p.mark in subject.shared and p.mark not in subject.copies for p in passages):
        return False
    path = subject.shared[passages[0].mark].example
    if came_first(subject, passages[0]) and has_it_there(subject, passages[0], path):
        return True
    other = subject.corpus.summaries[path]
    ours, theirs = (heading_key(summary.title[:200]) for summary in (subject.summary, other))
    phrase = _A_SUBJECT[subject.document.language]
    return subject.good or any(ours[n : n + phrase] in theirs for n in range(len(ours) - phrase + 1))

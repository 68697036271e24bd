"""A section says far less than the same section of the good documents."""

from collections.abc import Iterator

from tehon.corpus.norm import SectionNorm
from tehon.corpus.summary import has_gap
from tehon.corpus.vocabulary import pattern
from tehon.documents.passages import between
from tehon.documents.sections import Section
from tehon.rules.own_text import own_size
from tehon.rules.subject import Defect, Subject

# About a sentence. A longer section may be short, but is not for a rule to call a gap.
_A_LINE = {"en": 80, "ja": 40}


def thin_section(subject: Subject) -> Iterator[Defect]:
    for norm in subject.norm.sections:
        section = subject.sections.get(norm.key)
        if section is None or not section.size or not norm.low_size or has_gap(subject.summary, section):
            continue
        line = _A_LINE[subject.document.language]
        # A section that is one line everywhere is a formula, such as a licence, and rightly copied.
        formula = norm.typical_size <= line
        size = own_size(
            subject, section.line, section.end, norm.low_size, "repeated" if formula else "borrowed"
        )
        if size >= norm.low_size or size * 2 > norm.typical_size:
            continue
        a_line = size <= line
        if (a_line and norm.count * 2 > norm.among) or (size * 3 <= norm.low_size and norm.expected):
            padded = section.size >= norm.low_size or not size
            # Good documents on kindred subjects do share a whole section now and then.
            kindred = (
                subject.good and not size and own_size(subject, section.line, section.end, 1, "repeated")
            )
            serious = a_line and not kindred and _is_gutted(subject, section, norm, size)
            yield Defect(
                "padded_section" if padded else "thin_section",
                "major" if serious else "minor",
                section.line,
                norm.key,
                {
                    "title": section.title,
                    "size": size,
                    "typical": norm.typical_size,
                    "kind": subject.kind.name,
                },
            )


def _is_gutted(subject: Subject, section: Section, norm: SectionNorm, size: int) -> bool:
    if not norm.expected or size * 3 > norm.low_size or size * 6 > norm.typical_size:
        return False
    # People accepted a good document as it stands, and "None." may be the whole truth.
    if subject.good and size * 2 > _A_LINE[subject.document.language]:
        return False
    # A table, a command or a few items may say all there is to say in fewer characters than a sentence.
    inside = between(subject.document.passages, section.line, section.end)
    kinds = [p.kind for p in inside if p.mark not in subject.copies and p.mark not in subject.shared]
    if "table" in kinds or "code" in kinds or kinds.count("list") > 1:
        return False
    text = " ".join(subject.document.visible[section.line : section.end]).strip(" *_-(（")
    return section.size >= norm.low_size or not pattern("nothing_to_say").match(text)

"""Section numbers, and what in a document depends on a heading."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from tehon.calibration.edits import Edit
from tehon.documents.document import Document
from tehon.documents.sections import Section

NUMBERED = re.compile(r"(#+\s+)(\d{1,2}(?:\.\d+)*)(\.?)\s+")
_CITED = re.compile(
    r"(?:\b(?:sections?|chapters?)\s+|§\s*)(\d+)|(\d+)(?:\.\d+)*\s*[章節]|[「\"“`](\d+)\.[\d.]*\s"
    r"|(?<![\d.])(\d+)\.\d+\.?\s*(?:を参照|参照|に従)",
    re.IGNORECASE,
)


def number_of(document: Document, section: Section) -> list[int]:
    match = NUMBERED.match(document.lines[section.line - 1])
    return [int(part) for part in match[2].split(".")] if match else []


def cited_numbers(document: Document) -> set[int]:
    """The top-level section numbers that the text mentions."""
    lines = (line for line in document.lines if not line.startswith("#"))
    return {int("".join(groups)) for line in lines for groups in _CITED.findall(line)}


def linked(document: Document, sections: Iterable[Section], others: Iterable[Document] = ()) -> bool:
    """Whether a link in the document, or one to it from the others, leads to any of these headings."""
    name = document.path.rpartition("/")[2]
    targets = [link.target for link in document.body.links]
    targets += [link.target for other in others for link in other.body.links if f"{name}#" in link.target]
    # A repeated heading's anchor ends in a count.
    fragments = {_letters(unquote(target.partition("#")[2])).rstrip("0123456789") for target in targets}
    return any(_letters(section.title).rstrip("0123456789") in fragments - {""} for section in sections)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def close_gap(document: Document, removed: Section) -> list[Edit] | None:
    """Renumbers the headings after a removed one; None where a reference would then go astray."""
    gap = number_of(document, removed)
    affected = [section for section in document.sections if removed.line <= section.line <= removed.end]
    edits: list[Edit] = []
    depth = len(gap) - 1
    for section in document.sections if gap else ():
        number = number_of(document, section)
        if section.line <= removed.end or (section.level > removed.level and not edits):
            continue
        if section.level < removed.level:
            break
        if len(number) > depth and number[:depth] == gap[:depth] and number[depth] > gap[depth]:
            if section.level > removed.level and len(number) == len(gap):
                continue  # a subsection with a numbering of its own
            number[depth] -= 1
            new = rf"\g<1>{'.'.join(map(str, number))}\g<3> "
            line = NUMBERED.sub(new, document.lines[section.line - 1], count=1)
            edits.append(Edit(section.line, section.line, [line], marked=False))
            affected.append(section)
    moved = {number for section in affected for number in number_of(document, section)[:1]}
    return None if moved & cited_numbers(document) or linked(document, affected) else edits

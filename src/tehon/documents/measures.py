"""What a document's main sections are, and what they are made of."""

from bisect import bisect_left, bisect_right
from collections import Counter

from tehon.documents.document import Document
from tehon.documents.sections import Section


def main_sections(document: Document) -> list[Section]:
    """The outermost sections, below a title that spans them all."""
    sections = document.sections
    if sections and sections[0].end == sections[-1].end and len(sections) > 1:
        sections = sections[1:]
    outermost: list[Section] = []
    for section in sections:
        if not outermost or section.line > outermost[-1].end:
            outermost.append(section)
    return outermost


def shapes(document: Document, section: Section) -> Counter[str]:
    """How many tables, lists and code blocks the section has."""
    blocks, code = document.body.blocks, document.body.code
    first = bisect_left(blocks, section.line, key=lambda block: block.line)
    last = bisect_right(blocks, section.end, key=lambda block: block.line)
    counts = Counter[str](block.kind for block in blocks[first:last] if block.kind in ("table", "list"))
    counts["code"] = bisect_left(code, (section.end + 1,)) - bisect_left(code, (section.line,))
    return +counts

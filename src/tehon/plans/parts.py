"""Splitting a target that does not fit into parts, each with the whole outline in view."""

from collections.abc import Iterator

from msgspec import Struct

from tehon.documents.document import Document
from tehon.plans.text import GAP, clip, tokens, unpadded


class Part(Struct, frozen=True):
    """Lines `line` to `end` of the target. `outline` is empty where that is all of it."""

    number: int
    line: int
    end: int
    text: str
    outline: str = ""


class _Row(Struct, frozen=True):
    line: int
    text: str
    cost: int


def split_target(document: Document, budget: int, *, numbered: bool) -> tuple[Part, ...]:
    whole = list(_rows(document, budget, numbered))
    if sum(row.cost for row in whole) <= budget:
        return (Part(1, 1, len(document.lines), _join(whole)),)
    depth = _outline_depth(document, budget // 4)
    room = budget - min(tokens(_outline(document, depth, 1, len(document.lines))), budget // 4)
    parts = []
    for number, rows in enumerate(_pack(document, list(_rows(document, room, numbered)), room), 1):
        outline = _outline(document, depth, rows[0].line, rows[-1].line)
        if tokens(outline) > budget // 4:
            outline = f"{clip(outline, budget // 4)} {GAP}"
        parts.append(Part(number, rows[0].line, rows[-1].line, _join(rows), outline))
    return tuple(parts)


def _join(rows: list[_Row]) -> str:
    return "\n".join(row.text for row in rows).strip("\n")


def _rows(document: Document, longest: int, numbered: bool) -> Iterator[_Row]:
    """One row a line; several for a line that no part could hold, and one for a run of blank lines."""
    after_text = False
    for number, line in enumerate(map(unpadded, document.visible), 1):
        if after_text and not line:
            yield _Row(number, "", 1)
        after_text = bool(line)
        start = 0
        while start < len(line):
            piece = clip(line[start : start + longest * 5], longest - 10)
            text = f"{number} | {piece}" if numbered else piece
            yield _Row(number, text, tokens(text) + 1)
            start += len(piece)


def _pack(document: Document, rows: list[_Row], room: int) -> Iterator[list[_Row]]:
    """Fill each part, then cut it at a late heading, or else at a late block."""
    headings = {section.line for section in document.sections}
    blocks = {block.line for block in document.body.blocks}
    left = sum(row.cost for row in rows)
    start = 0
    while start < len(rows):
        end, cost = start, 0
        while end < len(rows) and (end == start or cost + rows[end].cost <= room):
            cost += rows[end].cost
            end += 1
        if cost < left:
            late = range(end, start + (end - start) * 3 // 4, -1)
            cuts = (index for starts in (headings, blocks) for index in late if rows[index].line in starts)
            end = next(cuts, end)
        if any(row.text for row in rows[start:end]):
            yield rows[start:end]
        left -= sum(row.cost for row in rows[start:end])
        start = end


def _outline_depth(document: Document, budget: int) -> int:
    fitting = (depth for depth in range(6, 2, -1) if tokens(_outline(document, depth, 0, 0)) <= budget)
    return next(fitting, max(2, min((section.level for section in document.sections), default=0)))


def _outline(document: Document, depth: int, first: int, last: int) -> str:
    return "\n".join(
        f"{'#' * it.level} {it.title}{' *' if it.line <= last and it.end >= first else ''}"
        for it in document.sections
        if it.level <= depth
    )

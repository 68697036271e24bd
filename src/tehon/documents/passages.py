"""Passages: the paragraphs, list items, tables and code of a body, measured and fingerprinted."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter
from zlib import crc32

from msgspec import Struct

from tehon.documents.markdown import Block, BlockKind

_ITEM = re.compile(r"(?:[-+*]|\d+[.)])[ \t]")
# What a formatter may add or move: spaces, a table's bars, a quote's marks.
_LAYOUT = b" \t|>"
_LINE = attrgetter("line")


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """`size` counts visible characters. Passages that differ only in layout have the same `mark`."""

    kind: BlockKind
    line: int
    end: int
    size: int
    mark: int


def find_passages(blocks: list[Block], visible: list[str]) -> list[Passage]:
    passages = []
    for block in blocks:
        kind, line, end = block.kind, block.line, block.end
        if kind == "list":
            starts = [line, *(n + 1 for n in range(line, end) if _ITEM.match(visible[n]))]
            for start, following in pairwise([*starts, end + 1]):
                item = "".join(visible[start - 1 : following - 1]).lstrip().partition(" ")[2]
                passages.append(_passage(kind, start, following - 1, item))
        elif kind == "table":
            passages.append(_passage(kind, line, end, visible[line - 1] + "".join(visible[line + 1 : end])))
        elif kind not in ("heading", "comment", "rule"):
            passages.append(_passage(kind, line, end, "".join(visible[line - 1 : end])))
    return passages


def _passage(kind: BlockKind, line: int, end: int, text: str) -> Passage:
    if text.isascii():
        data = text.encode().translate(None, _LAYOUT)
        size = len(data)
    else:
        data = unicodedata.normalize("NFC", "".join(text.split())).encode().translate(None, _LAYOUT)
        size = len(data.decode())
    return Passage(kind, line, end, size, size << 32 | crc32(data))


def between(passages: list[Passage], line: int, end: int) -> list[Passage]:
    """Those that start on these lines."""
    return passages[bisect_left(passages, line, key=_LINE) : bisect_right(passages, end, key=_LINE)]

"""Sections, and the key by which two headings count as the same."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct

from tehon.documents.markdown import Block
from tehon.documents.passages import Passage

_NUMBERING = re.compile(
    r"^\W*(?:(?:第|(?:chapter|section|part|step)\s*)?\d+(?:[.-]\d+)*(?:[章節部.):、]|\s|(?=[^\x00-\x7f]))"
    r"|(?:[ivx]{1,4}|[a-z])[.)]\s|第[一二三四五六七八九十]+[章節部])"
)
_ASIDE = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_RULING = re.compile(r"[-|: \t]+")


class Section(Struct, frozen=True, array_like=True, gc=False):
    """A heading and all under it, subsections included.

    `size` counts the visible characters there, without headings, spaces or table ruling.
    """

    title: str
    key: str
    level: int
    line: int
    end: int
    size: int


@lru_cache(maxsize=4096)
def heading_key(title: str) -> str:
    """The heading without numbering, case, width, punctuation or a remark in parentheses."""
    text = unicodedata.normalize("NFKC", title).casefold()
    bare = _ASIDE.sub("", _NUMBERING.sub("", text))
    return _NOT_A_LETTER.sub("", bare) or _NOT_A_LETTER.sub("", text)


def letters(text: str) -> str:
    """Only the letters and digits, whatever their case and width."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def squeeze(line: str) -> str:
    """A line without what a formatter may change: its spaces, and a table's ruling."""
    return "" if "|" in line and _RULING.fullmatch(line) else "".join(line.split())


def find_sections(blocks: list[Block], passages: list[Passage], last_line: int) -> list[Section]:
    starts = [passage.line for passage in passages]
    above = [0, *accumulate(passage.size for passage in passages)]
    next_at_level = [last_line + 1] * 7
    sections = []
    for heading in reversed([block for block in blocks if block.level]):
        end = min(next_at_level[: heading.level + 1]) - 1
        next_at_level[heading.level] = heading.line
        size = above[bisect_right(starts, end)] - above[bisect_right(starts, heading.line)]
        sections.append(
            Section(heading.title, heading_key(heading.title), heading.level, heading.line, end, size)
        )
    return sections[::-1]


def bare_title(title: str) -> str:
    """A heading without its number, to name it in a document that numbers its own."""
    return re.sub(r"^\d+(?:[.．]\d+)*(?:[.．)）]?\s+|[.．)）、](?=[^\x00-\x7f\d]))", "", title)

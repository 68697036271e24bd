"""Finding the marks that writers leave where text is still to come."""

import re
from bisect import bisect_right
from functools import cache

from msgspec import Struct

from tehon.corpus.vocabulary import pattern, words
from tehon.documents.document import Document

# Marks inside these are mentioned, not meant: code spans, quotations, link targets, addresses.
_MENTION = re.compile(
    r"``.*?``|`[^`]*`|\"[^\"]{0,40}\"|“[^”]{0,40}”|「[^」]{0,40}」|\]\([^)]*\)|https?://\S+"
)
_DECORATION = " \t>#*_-+`~[]()<{}|.:;!/。、：（）【】「」…0123456789　"
_LONGEST_LINE = 4000


class Placeholder(Struct, frozen=True, array_like=True, gc=False):
    """One that is `in_code` sits among real code, where it may be a remark and not a gap."""

    line: int
    text: str
    in_code: bool = False


@cache
def _marks() -> re.Pattern[str]:
    return re.compile("|".join(words("placeholder_marks")))


def find_placeholders(document: Document) -> list[Placeholder]:
    """At most one a line."""
    found = []
    starts = [start for start, _ in document.body.code]
    for number in _suspect_lines(document):
        line = document.visible[number - 1][:_LONGEST_LINE]
        start, end = document.body.code[index - 1] if (index := bisect_right(starts, number)) else (0, 0)
        if number <= end:
            if text := _mark(line):
                only = end - start < 3 and len(line.strip(_DECORATION)) < len(text) + 30
                found.append(
                    Placeholder(number, text, not (only and line.strip(_DECORATION).startswith(text)))
                )
        elif text := _in_prose(line):
            found.append(Placeholder(number, text))
    return found


def _suspect_lines(document: Document) -> list[int]:
    """Plain searches first: they are many times as fast as a regular expression."""
    text = "\n".join(document.visible).lower()
    places = []
    for hint in words("placeholder_hints"):
        place = text.find(hint)
        while place >= 0:
            places.append(place)
            end = text.find("\n", place)
            place = text.find(hint, end) if end >= 0 else -1
    lines, number, above = [], 1, 0
    for place in sorted(places):
        number += text.count("\n", above, place)
        above = place
        lines.append(number)
    return list(dict.fromkeys(lines))


def _mark(line: str) -> str | None:
    match = _marks().search(line)
    return match[0] if match else None


def _in_prose(line: str) -> str | None:
    for cell in line.split("|"):
        bare = cell.strip(_DECORATION)
        # A code span that fills a cell defines the mark, unless it is an address or number to come.
        if pattern("placeholder_phrases").fullmatch(bare) and not (
            "`" in cell and "|" in line and "_" in cell
        ):
            if not cell.lstrip().startswith("#") or _mark(bare):
                return bare
    prose = _MENTION.sub(" ", line)
    if match := pattern("placeholder_sentences").search(prose):
        return match[0].strip()
    return _mark(pattern("placeholder_mentions").sub(" ", prose))

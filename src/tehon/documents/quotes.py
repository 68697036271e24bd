"""Finding a judge's quote in a document. Markup and spacing may differ; the words may not."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

_LINK_TARGET = re.compile(r"\]\([^()\n]*\)|\[\[[^][|\n]*\|")
_LINE_MARKERS = re.compile(r"^[\s>]*(?:(?:[-+*]|\d+[.)])\s+)?", re.MULTILINE)
_MARKUP = re.compile(r"""[\s*_`~|#\\\[\]"'“”‘’「」『』]+""")
_LINE_NUMBER = re.compile(r"\s*\d+ ?\| ?")
_ELLIPSIS = re.compile(r"\.{3,}|…+")
# How much an ellipsis may stand for, in characters. Further apart, the halves are not one passage.
_LONGEST_GAP = 400


def _words(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    return _MARKUP.sub("", _LINE_MARKERS.sub("", _LINK_TARGET.sub("", text)))


class Quotes:
    def __init__(self, lines: Sequence[str]) -> None:
        words = [_words(line) for line in lines]
        self._lines = lines
        self._text = "".join(words)
        self._ends = list(accumulate(map(len, words)))

    def find(self, quote: str, near: int | None = None, within: range | None = None) -> int | None:
        """The line on which the quote starts: of several, one `within` a range, and nearest to `near`."""
        quote = quote.strip()
        readings = [quote]
        if numbered := _LINE_NUMBER.match(quote):
            near = near or int(numbered[0].strip(" |\t\n")[:9])
            readings.append(quote[numbered.end() :])
        for reading in filter(None, readings):
            exact = [number for number, line in enumerate(self._lines, 1) if reading in line]
            lines = exact if near in exact else [*exact, *self._loose(reading)]
            if lines:
                lines = [line for line in lines if within and line in within] or lines
                return min(lines, key=lambda line: abs(line - near)) if near else lines[0]
        return None

    def _loose(self, quote: str) -> Iterator[int]:
        pieces = [piece for piece in map(_words, _ELLIPSIS.split(quote.rstrip(".。"))) if piece]
        start = self._text.find(pieces[0]) if pieces else -1
        while start >= 0:
            if self._follow(pieces[1:], start + len(pieces[0])):
                yield bisect_right(self._ends, start) + 1
            start = self._text.find(pieces[0], start + len(pieces[0]))

    def _follow(self, pieces: list[str], position: int) -> bool:
        for piece in pieces:
            position = self._text.find(piece, position, position + _LONGEST_GAP + len(piece))
            if position < 0:
                return False
            position += len(piece)
        return True

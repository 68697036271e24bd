"""A place in a document that outlives re-spacing, an inline grade, and edits in other sections.

An anchor is "HASH:OFFSET": the hash of the text from one heading to the next, and the number of
non-space characters from that heading to the line.
"""

import unicodedata
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise

from tehon.documents.document import Document
from tehon.documents.sections import squeeze
from tehon.files import digest


class Anchors:
    def __init__(self, document: Document) -> None:
        lines = [unicodedata.normalize("NFC", squeeze(line)) for line in document.visible]
        self._document = document
        self._above = [0, *accumulate(map(len, lines))]
        self._starts = sorted({1, document.front.end + 1, *(section.line for section in document.sections)})
        self._hashes: dict[int, str] = {}
        seen: Counter[str] = Counter()
        for start, following in pairwise([*self._starts, len(lines) + 1]):
            text = "".join(lines[start - 1 : following - 1])
            seen[text] += 1
            self._hashes[start] = digest(text, str(seen[text]))
        self._start_of = {value: start for start, value in self._hashes.items()}

    def of(self, line: int) -> str:
        start = self._starts[bisect_right(self._starts, line) - 1]
        return f"{self._hashes[start]}:{self._above[line - 1] - self._above[start - 1]}"

    def line(self, anchor: str) -> int | None:
        """Where the anchor is now, or None if its section has changed."""
        section, _, offset = anchor.partition(":")
        start = self._start_of.get(section)
        if start is None or not offset.isdecimal():
            return None
        return self._document.text_line(bisect_right(self._above, self._above[start - 1] + int(offset)))

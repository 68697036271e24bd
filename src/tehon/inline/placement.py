"""Where a comment can go without changing the page."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tehon.documents.document import Document
from tehon.documents.markdown import is_mdx
from tehon.inline.text import Edit
from tehon.specdojo.comments import LENGTH_WAIVER, StoredFinding, comment_line, is_blank, stands_apart
from tehon.specdojo.lines import file_line

_USUAL_LINE_LIMIT = 80
_CODE_SPAN = re.compile(r"`[^`]*`|\\.")
_OPEN_TAG = re.compile(r"<[A-Za-z][^<>]*\Z")


class Spots:
    """The lines above which a comment may go. The first is the top of the body."""

    def __init__(self, document: Document) -> None:
        body = range(document.front.end + 1, len(document.lines) + 1)
        self.top = next((number for number in body if not is_blank(document.lines[number - 1])), None)
        self._lines = sorted({self.top or body.start, *_block_starts(document)})

    def above(self, line: int) -> int:
        return self._lines[max(bisect_right(self._lines, line) - 1, 0)]


def comment_edits(plain: Document, findings: Iterable[StoredFinding], namespace: str) -> list[Edit]:
    """Each comment goes above the top-level block that holds its line, in a document with no grade."""
    mdx = is_mdx(plain.path)
    spots = Spots(plain)
    groups = defaultdict(list)
    for finding in findings:
        spot = spots.above(plain.text_line(file_line(plain, finding.line)))
        line = comment_line(finding, namespace, mdx=mdx)
        # SpecDojo would take a waiver for a line of the body, and markdownlint reads none in MDX.
        if namespace != "specdojo" and not mdx and len(line) > _USUAL_LINE_LIMIT:
            groups[spot].append(LENGTH_WAIVER)
        groups[spot].append(line)
    return [
        Edit(spot - 1, spot - 1, (*lines, "") if spots.top and stands_apart(plain, spot) else tuple(lines))
        for spot, lines in groups.items()
    ]


def _block_starts(document: Document) -> Iterator[int]:
    """The first lines of blocks, but for those that belong with what is above them."""
    mdx = is_mdx(document.path)
    after_comment = in_formula = in_tag = False
    braces = last_line = 0
    for block in document.body.blocks:
        # Text that touches a link definition is read differently once parted from it.
        parts = stands_apart(document, block.line) or (block.line == last_line + 1 and not mdx)
        # A comment above a block may be a directive, such as prettier-ignore, that has to stay with it.
        if parts and not (after_comment or in_formula or in_tag) and braces <= 0:
            yield block.line
        after_comment, last_line = block.kind == "comment", block.end
        if block.kind != "code":
            # A display formula, a JSX tag or JavaScript may have blank lines, and still be one thing.
            lines = document.visible[block.line - 1 : block.end]
            if sum(line.strip() == "$$" for line in lines) % 2:
                in_formula = not in_formula
            text = _CODE_SPAN.sub("", "\n".join(lines)) if mdx else ""
            braces += text.count("{") - text.count("}")
            in_tag = bool(_OPEN_TAG.search(text)) or (in_tag and ">" not in text)

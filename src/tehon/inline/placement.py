"""Where a comment can go without changing the page."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tehon.documents.document import Document
from tehon.inline.text import Edit
from tehon.specdojo.comments import LENGTH_WAIVER, StoredFinding, comment_line, stands_apart
from tehon.specdojo.lines import file_line

_USUAL_LINE_LIMIT = 80
_CODE_SPAN = re.compile(r"`[^`]*`|\\.")


def comment_edits(plain: Document, findings: Iterable[StoredFinding], namespace: str) -> list[Edit]:
    """Each comment goes above the top-level block that holds its line, in a document with no grade."""
    mdx = plain.path.lower().endswith(".mdx")
    filled = (n for n in range(plain.front.end + 1, len(plain.lines) + 1) if plain.lines[n - 1].strip())
    top = next(filled, None)
    spots = sorted({top or plain.front.end + 1, *_spots(plain, mdx)})
    groups = defaultdict(list)
    for finding in findings:
        spot = spots[max(bisect_right(spots, file_line(plain, finding.line)) - 1, 0)]
        line = comment_line(finding, namespace, mdx=mdx)
        # SpecDojo would take a waiver for a line of the body, and markdownlint reads none in MDX.
        if namespace != "specdojo" and not mdx and len(line) > _USUAL_LINE_LIMIT:
            groups[spot].append(LENGTH_WAIVER)
        groups[spot].append(line)
    return [
        Edit(spot - 1, spot - 1, (*lines, "") if top and stands_apart(plain, spot) else tuple(lines))
        for spot, lines in groups.items()
    ]


def _spots(plain: Document, mdx: bool) -> Iterator[int]:
    """The first lines of blocks, but for those that belong with the block above."""
    after_comment = in_formula = False
    braces = 0
    for block in plain.body.blocks:
        # A comment above a block may be a directive, such as prettier-ignore, that has to touch it.
        free = not after_comment and not in_formula
        if free and (not mdx or (braces <= 0 and stands_apart(plain, block.line))):
            yield block.line
        after_comment = block.kind == "comment"
        if block.kind != "code":
            # A display formula or a piece of JavaScript may have blank lines, and is one thing all the same.
            lines = plain.visible[block.line - 1 : block.end]
            in_formula ^= sum(line.strip() == "$$" for line in lines) % 2 == 1
            text = _CODE_SPAN.sub("", "\n".join(lines)) if mdx else ""
            braces += text.count("{") - text.count("}")

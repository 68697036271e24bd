"""Documents' text as a judge gets it, and what it costs in tokens."""

import re
import string
from collections.abc import Iterable, Iterator
from itertools import groupby

GAP = "[…]"
_LETTERS = (string.ascii_letters + " ").encode()
_PADDING = re.compile(r" {2,}|-{4,}")


def tokens(text: str) -> int:
    """An estimate on the high side, fitted to a small vocabulary: those are the small contexts too."""
    plain = text.encode("ascii", "ignore")
    signs = len(plain.translate(None, _LETTERS))
    return int(0.24 * (len(plain) - signs) + 0.95 * signs + 1.85 * (len(text) - len(plain))) + 1


def clip(text: str, budget: int) -> str:
    """The longest start of `text`, roughly, that costs at most `budget` tokens."""
    text = text[: max(budget, 0) * 5]
    while text and (cost := tokens(text)) > budget:
        text = text[: min(len(text) * budget // cost, len(text) - 1)]
    return text


def unpadded(line: str) -> str:
    """Aligning a table's columns can double what it costs."""
    if line.lstrip().startswith("|"):
        indent = line[: line.index("|")]
        return indent + _PADDING.sub(lambda run: " " if run[0][0] == " " else "---", line.strip())
    return line.rstrip()


def compact(lines: Iterable[str]) -> str:
    runs = groupby(map(unpadded, lines), key=bool)
    return "\n\n".join("\n".join(run) for has_text, run in runs if has_text)


def share_out(costs: list[int], budget: int) -> list[int]:
    """Equal shares of a budget. What the cheap do not need goes to the dear."""
    shares = [0] * len(costs)
    for done, index in enumerate(sorted(range(len(costs)), key=costs.__getitem__)):
        shares[index] = min(costs[index], budget // (len(costs) - done))
        budget -= shares[index]
    return shares


def openings(passages: list[str], budget: int) -> Iterator[str]:
    """The start of each passage, for as many as the budget leaves something readable."""
    shown = passages[: max(budget // 40, 1)]
    gap = tokens(GAP) + 2
    shares = share_out([tokens(passage) for passage in shown], budget - gap * (len(shown) + 1))
    for passage, share in zip(shown, shares, strict=True):
        yield passage if tokens(passage) <= share else f"{clip(passage, share)} {GAP}"
    if len(shown) < len(passages):
        yield GAP


def shorten(text: str, budget: int) -> str:
    """Markdown cut to a budget by keeping the start of each main section."""
    if tokens(text) <= budget:
        return text
    return "\n".join(openings(re.split(r"\n+(?=## )", text), budget))

"""Editing a text by lines while every line keeps its own line end."""

import re
from collections.abc import Iterable

from msgspec import Struct

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n)")


class Edit(Struct, frozen=True):
    """`lines` take the place of those from index `start` up to `stop`."""

    start: int
    stop: int
    lines: tuple[str, ...] = ()


def edited(text: str, edits: Iterable[Edit]) -> str:
    """New lines end as most do. Edits at one index apply in the order given."""
    usual = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    if "\r" in text and "\n" not in text:
        usual = "\r"
    unended = bool(text) and not text.endswith(("\n", "\r"))
    old: list[tuple[str, str]] = _LINE.findall(text + usual if unended else text)
    new: list[tuple[str, str]] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        ends = [end for _, end in old[edit.start : edit.stop]]
        new += old[position : edit.start]
        new += zip(edit.lines, [*ends, *[usual] * len(edit.lines)], strict=False)
        position = max(position, edit.stop)
    new += old[position:]
    if unended and new:
        new[-1] = (new[-1][0], "")
    return "".join(line + end for line, end in new)

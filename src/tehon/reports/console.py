"""Text for a terminal. What came from a document or a model is shown, never obeyed."""

import re
from collections.abc import Sequence

import click

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# A CI runner takes such a line for a command.
_RUNNER_COMMAND = re.compile(r"^(\s*):(?=:)|#(?=#\[)")
_COLOURS = {"blocker": "red", "fail": "red", "major": "yellow", "needs-work": "yellow", "pass": "green"}


def plain(text: object) -> str:
    """One line, with each control character spelt out."""
    line = _CONTROL.sub(lambda it: " " if it[0].isspace() else ascii(it[0])[1:-1], str(text))
    return _RUNNER_COMMAND.sub(r"\g<0> ", line)


def coloured(word: str) -> str:
    """A severity or a verdict, possibly padded."""
    colour = _COLOURS.get(word.strip())
    return click.style(word, fg=colour) if colour else word


def heading(text: str) -> str:
    return click.style(plain(text), bold=True)


def faint(text: str) -> str:
    return click.style(plain(text), dim=True)


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Columns that line up, with full-width characters counted twice. An empty column is left out."""
    from rich.cells import cell_len

    cells = [[plain(cell) for cell in row] for row in (header, *rows)]
    columns = [column for column in zip(*cells, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    lines = [
        "  ".join(
            coloured(cell + " " * (width - cell_len(cell))) for cell, width in zip(row, widths, strict=True)
        )
        for row in zip(*columns, strict=True)
    ]
    return [f"  {line.rstrip() if number else faint(line.rstrip())}" for number, line in enumerate(lines)]

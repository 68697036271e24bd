"""A blank line cuts a table, so that the rows below it show as a paragraph of bars."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tehon.documents.sections import squeeze
from tehon.rules.subject import Defect, Subject

_BAR = re.compile(r"(?<!\\)\|")


def split_table(subject: Subject) -> Iterator[Defect]:
    if "|" not in subject.document.text:
        return
    lines = subject.document.visible
    blocks = [block for block in subject.document.body.blocks if block.kind != "comment"]
    for above, block in pairwise(blocks):
        if block.kind != "paragraph" or "|" not in lines[block.line - 1]:
            continue
        row, header = lines[block.line - 1].strip(), lines[above.line - 1].strip()
        rows_cut_off = above.kind == "table" and (
            row.startswith("|") or (not header.startswith("|") and _cells(row) == _cells(header))
        )
        header_cut_off = above.line == above.end and "-" in row and not squeeze(row) and _cells(header) > 1
        if rows_cut_off or header_cut_off:
            yield Defect("split_table", "major", block.line, "")


def _cells(row: str) -> int:
    return len(_BAR.split(row.strip("|")))

"""What a seeder is given, what it answers, and the copy that results."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from tehon.documents.document import Document
from tehon.wording import phrases

# A first and a last line, both included.
Lines = tuple[int, int]


class Job(Struct, frozen=True):
    document: Document
    rng: Random
    donors: Sequence[Document]
    sections: Collection[str] | None

    @property
    def words(self) -> dict[str, Any]:
        return phrases("seeding", self.document.language)

    def pick(self, key: str) -> str:
        return str(self.rng.choice(self.words[key]))


class Edit(Struct, frozen=True):
    """Lines `line` to `end` become `text`; an `end` of `line - 1` inserts. A `marked` edit is the defect."""

    line: int
    end: int
    text: Sequence[str]
    marked: bool = True


class Change(Struct, frozen=True):
    """Edits that don't overlap. `subject` is the heading, value or term that they are about."""

    edits: Sequence[Edit]
    subject: str = ""
    newline: str | None = None


class Seeded(Struct, frozen=True):
    """A changed copy. `ranges` is where the defect is in it; a control has none.

    `origins[n - 1]` is the lines of the original that line n stands for.
    """

    name: str
    document: Document
    ranges: tuple[Lines, ...]
    description: str
    subject: str
    origins: tuple[Lines, ...]


def point_at(document: Document, line: int, end: int) -> Edit:
    """Marks lines that stay as they are, such as the other side of a contradiction."""
    return Edit(line, end, document.lines[line - 1 : end])


def insert_after(document: Document, line: int, *paragraphs: str) -> Edit:
    text = [part for paragraph in paragraphs for part in ("", paragraph)]
    crowded = line < len(document.lines) and document.lines[line].strip()
    return Edit(line + 1, line, [*text, ""] if crowded else text)


def apply(name: str, document: Document, change: Change, description: str) -> Seeded:
    lines: list[str] = []
    origins: list[Lines] = []
    ranges: list[Lines] = []
    done = 0
    last = len(document.lines)
    for edit in (*sorted(change.edits, key=lambda e: (e.line, e.end)), Edit(last + 1, last, (), False)):
        lines += document.lines[done : edit.line - 1]
        origins += [(number, number) for number in range(done + 1, edit.line)]
        if edit.marked:
            ranges.append((len(lines) + 1, len(lines) + len(edit.text)))
        lines += edit.text
        if len(edit.text) == edit.end - edit.line + 1:
            origins += [(number, number) for number in range(edit.line, edit.end + 1)]
        elif edit.end < edit.line:
            origins += [_neighbours(document, edit.line)] * len(edit.text)
        else:
            origins += [(edit.line, edit.end)] * len(edit.text)
        done = edit.end
    newline = change.newline or ("\r\n" if "\r\n" in document.text else "\n")
    ending = newline if document.text.endswith(("\n", "\r")) else ""
    copy = Document(document.path, newline.join(lines) + ending)
    places = tuple((line, end) if line <= end else _neighbours(copy, line) for line, end in ranges)
    return Seeded(name, copy, places, description, change.subject, tuple(origins))


def _neighbours(document: Document, line: int) -> Lines:
    """The lines of text on either side of the gap above `line`."""
    upwards = range(min(line - 1, len(document.lines)), 0, -1)
    return next((n for n in upwards if document.visible[n - 1].strip()), 1), document.text_line(line)

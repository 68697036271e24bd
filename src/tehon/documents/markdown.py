"""The one parse of a Markdown body: top-level blocks, links, code and hidden comments."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any, Literal

import pyromark
from msgspec import Struct

from tehon.errors import FileError

BlockKind = Literal["heading", "paragraph", "list", "table", "code", "quote", "html", "comment", "rule"]
MAX_NESTING = 200

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_WIKILINKS
)
_KINDS: dict[str, BlockKind] = {
    "List": "list",
    "Table": "table",
    "CodeBlock": "code",
    "BlockQuote": "quote",
    "HtmlBlock": "html",
}
_COMMENT = re.compile(rb"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)
# `[//]: # (text)` is a link definition that writers use as a comment.
_DEFINITION_COMMENT = re.compile(rb"^ {0,3}\[[^]\n]{0,99}\]:[ \t]*(?:#|<>)[ \t]+[(\"'].*$", re.MULTILINE)


class Block(Struct, frozen=True, array_like=True, gc=False):
    """A top-level block on lines `line` to `end`. A heading also has a `level` and its plain `title`."""

    kind: BlockKind
    line: int
    end: int
    level: int = 0
    title: str = ""


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A link or an image. A `wiki` link, written [[id]] or [[id|label]], has an id as its target."""

    target: str
    line: int
    wiki: bool = False


class Comment(Struct, frozen=True, array_like=True, gc=False):
    """Hidden text, from byte `column` of `line` to byte `end_column` of `end`."""

    line: int
    column: int
    end: int
    end_column: int


class Body(Struct, frozen=True, array_like=True, gc=False):
    """`code` is the first and last line of every code block, nested ones too."""

    blocks: list[Block]
    links: list[Link]
    comments: list[Comment]
    code: list[tuple[int, int]]


def is_mdx(path: str) -> bool:
    return path.lower().endswith(".mdx")


def parse_body(lines: list[str], first_line: int, path: str) -> Body:
    text = "\n".join(lines)
    if is_mdx(path):
        # Same lengths, so offsets hold: `{/* x */}` is read as `<!--x -->`.
        text = re.sub(r"\{/\*[^\S\n]", "<!--", text).replace("*/}", "-->")
    scan = _Scan(text.encode(), first_line, path)
    scan.read(_PARSER.events_with_range(text))
    return scan.body


class _Scan:
    def __init__(self, source: bytes, first_line: int, path: str) -> None:
        self.source = source
        self.path = path
        self.lines_above = first_line - 1
        self.starts = [0, *accumulate([len(line) + 1 for line in source.split(b"\n")])]
        self.body = Body([], [], [], [])

    def read(self, events: Any) -> None:
        depth = 0
        title: list[str] | None = None
        for event, span in events:
            if "Text" in event:
                if title is not None:
                    title.append(event["Text"])
            elif "Start" in event:
                depth += 1
                tag = event["Start"]
                if depth > MAX_NESTING:
                    cause = f"nested deeper than the limit of {MAX_NESTING}. Flatten it."
                    raise FileError(self.path, f"line {self.line(span['start'])}: {cause}")
                if type(tag) is dict:
                    if depth == 1 and "Heading" in tag:
                        title = []
                    self.open(tag, span)
                elif tag == "HtmlBlock":
                    self.find_comments(_COMMENT, span["start"], span["end"])
            elif "End" in event:
                depth -= 1
                if depth == 0:
                    self.body.blocks.append(self.block(event["End"], span, title))
                    title = None
            elif "InlineHtml" in event:
                if event["InlineHtml"].startswith("<!--"):
                    self.find_comments(_COMMENT, span["start"], span["end"])
            elif title is not None:
                title.append(event.get("Code", "") if type(event) is dict else " ")
            elif depth == 0 and event == "Rule":
                self.body.blocks.append(Block("rule", *self.extent(span)))
        if b"]:" in self.source:
            self.find_definition_comments()

    def open(self, tag: dict[str, Any], span: dict[str, int]) -> None:
        if link := tag.get("Link") or tag.get("Image"):
            if link["link_type"] != "Email":
                wiki = "WikiLink" in link["link_type"]
                # In a table cell the bar of [[id|label]] is escaped.
                target = link["dest_url"].rstrip("\\") if wiki else link["dest_url"]
                self.body.links.append(Link(target, self.line(span["start"]), wiki))
        elif "CodeBlock" in tag:
            self.body.code.append(self.extent(span))

    def block(self, tag: Any, span: dict[str, int], title: list[str] | None) -> Block:
        line, end = self.extent(span)
        if tag == "Paragraph":
            return Block("paragraph", line, end)
        if title is not None:
            return Block("heading", line, end, int(tag["Heading"][1]), "".join(title).strip())
        kind = _KINDS.get(tag if type(tag) is str else next(iter(tag)), "paragraph")
        if kind == "html" and not _COMMENT.sub(b"", self.source[span["start"] : span["end"]]).strip():
            kind = "comment"
        return Block(kind, line, end)

    def find_comments(self, pattern: re.Pattern[bytes], start: int, end: int) -> None:
        for match in pattern.finditer(self.source, start, end):
            self.body.comments.append(Comment(*self.place(match.start()), *self.place(match.end())))

    def find_definition_comments(self) -> None:
        """Definitions are the only text between blocks."""
        line = self.lines_above
        for block in (*self.body.blocks, Block("rule", self.lines_above + len(self.starts), 0)):
            if block.line > line + 1:
                gap = self.starts[line - self.lines_above], self.starts[block.line - self.lines_above - 1]
                self.find_comments(_DEFINITION_COMMENT, *gap)
            line = block.end
        self.body.comments.sort(key=lambda comment: (comment.line, comment.column))

    def line(self, offset: int) -> int:
        return self.lines_above + bisect_right(self.starts, offset)

    def place(self, offset: int) -> tuple[int, int]:
        line = self.line(offset)
        return line, offset - self.starts[line - self.lines_above - 1]

    def extent(self, span: dict[str, int]) -> tuple[int, int]:
        """First and last line. The parser counts the blank lines after a list as part of it."""
        start, last = span["start"], span["end"] - 1
        while last > start and self.source[last] in b" \t\n":
            last -= 1
        above, starts = self.lines_above, self.starts
        return above + bisect_right(starts, start), above + bisect_right(starts, last)

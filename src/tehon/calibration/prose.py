"""The running text of a document: the part that can be reworded without breaking its markup."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from tehon.documents.document import Document
from tehon.documents.markdown import Block, BlockKind

HIDDEN = "\0"
ITEM = re.compile(r"\s*(?:[-+*]|\d+[.)])\s+(?:\[[ x]\]\s+)?")
_LITERAL = re.compile(
    r"(`+).+?\1|\[\[.*?\]\]|\[[^][]*\](?:\([^()]*\)|\[[^][]*\])?|<[^<>]*>|https?://\S+|\$[^$]+\$|\{[^{}]*\}"
)
_NOT_PROSE = re.compile(r"\s*(?:\[\^|\$\$|:::|[|!<>]|\{[{%]|import\s|export\s)")
_SENTENCE = re.compile(r"\S.*?(?:。|(?<!e\.g)(?<!i\.e)(?<!etc)(?<!vs)\.(?=\s|$)|$)")


class Sentence(Struct, frozen=True):
    """`line` and `end` are those of its paragraph or list item."""

    text: str
    line: int
    end: int


def mask(text: str) -> str:
    """The text with code, links, tags and formulas hidden. Offsets hold."""
    return _LITERAL.sub(lambda match: HIDDEN * len(match[0]), text)


def text_lines(document: Document, *kinds: BlockKind) -> Iterator[tuple[int, str]]:
    """The lines of such blocks, without those that hold a code block or a comment."""
    code = {number for line, end in document.body.code for number in range(line, end + 1)}
    for block in document.body.blocks:
        for number in range(block.line, block.end + 1) if block.kind in kinds else ():
            line = document.lines[number - 1]
            if number not in code and line.strip() and line == document.visible[number - 1]:
                yield number, line


def text_of(document: Document, block: Block) -> list[str]:
    return document.lines[block.line - 1 : block.end]


def paragraphs(document: Document) -> list[Block]:
    """Top-level paragraphs of plain prose."""
    return [
        block
        for block in document.body.blocks
        if block.kind == "paragraph"
        and text_of(document, block) == document.visible[block.line - 1 : block.end]
        and not any(map(_NOT_PROSE.match, text_of(document, block)))
    ]


def resting_places(document: Document) -> list[Block]:
    """Blocks after which a paragraph can stand without parting an introduction from what it introduces."""
    blocks = document.body.blocks
    closing = {block.line for block, after in pairwise(blocks) if after.level}
    finished = {b.line for b in paragraphs(document) if document.lines[b.end - 1].rstrip()[-1:] in ".。"}
    places = []
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        ends_section = block.line in closing and block.kind in ("list", "table")
        if ends_section or (block.line in finished and after and after.kind in ("paragraph", "heading")):
            places.append(block)
    return places


def sentences(document: Document) -> Iterator[Sentence]:
    passages: list[Sentence] = []
    space = " " if document.language == "en" else ""
    for number, line in text_lines(document, "paragraph", "list"):
        item = ITEM.match(line)
        if _NOT_PROSE.match(line):
            continue
        if passages and passages[-1].end == number - 1 and not item:
            passages[-1] = Sentence(passages[-1].text + space + line.strip(), passages[-1].line, number)
        else:
            passages.append(Sentence(line[item.end() if item else 0 :].strip(), number, number))
    for passage in passages:
        for match in _SENTENCE.finditer(mask(passage.text)):
            if match[0].endswith((".", "。")):
                yield Sentence(passage.text[match.start() : match.end()], passage.line, passage.end)


def splice(text: str, match: re.Match[str], new: str) -> str:
    """`match` may be one in the masked text."""
    return text[: match.start()] + new + text[match.end() :]

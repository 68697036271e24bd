"""A document, as rules and judges see it."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any

import msgspec

from tehon.documents.front_matter import NAMESPACES, FrontMatter, read_front_matter, shown_lines
from tehon.documents.markdown import Body, parse_body
from tehon.documents.passages import Passage, find_passages
from tehon.documents.sections import Section, find_sections, squeeze
from tehon.errors import FileError
from tehon.files import digest
from tehon.wording import Language

SUFFIXES = (".md", ".markdown", ".mdx")
QUOTE_LENGTH = 160
MAX_LINES = 250_000
# In UTF-8, every kana starts with one of these.
_KANA_LEADS = (b"\xe3\x81", b"\xe3\x82", b"\xe3\x83")
# Only a space between two words has a meaning.
_IDLE_SPACE = re.compile(r" (?:(?<![A-Za-z0-9] )|(?![A-Za-z0-9]))")
_pack = msgspec.msgpack.encode
_BODY = msgspec.msgpack.Decoder(Body)
_PASSAGES = msgspec.msgpack.Decoder(list[Passage])
_SECTIONS = msgspec.msgpack.Decoder(list[Section])


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them. `str.splitlines` also breaks at form feeds and U+2028."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


class Parse(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """All that is costly to work out from a text. The bulk of it stays packed until it is needed."""

    front: FrontMatter
    language: Language
    body: msgspec.Raw
    passages: msgspec.Raw
    sections: msgspec.Raw


class Document:
    """Line numbers count from 1 at the top of the file, so line n is `lines[n - 1]`."""

    def __init__(self, path: str, text: str, parse: Parse | None = None, *, lenient: bool = False) -> None:
        """`parse` is that of an earlier document with the same path and text.

        With `lenient`, front matter that does not parse counts as empty.
        """
        self.path = path
        self.text = text
        self.parse = parse or self._parse(lenient)
        self.front: FrontMatter = self.parse.front
        self.language: Language = self.parse.language

    def _parse(self, lenient: bool) -> Parse:
        if "\0" in self.text:
            raise FileError(self.path, "holds NUL bytes, so it is not text. Save it as UTF-8.")
        if len(self.lines) > MAX_LINES:
            raise FileError(
                self.path, f"is longer than the limit of {MAX_LINES:,} lines. Split or exclude it."
            )
        self.front = read_front_matter(self.lines, self.path, lenient)
        self.body = parse_body(self.lines[self.front.end :], self.front.end + 1, self.path)
        self.passages = find_passages(self.body.blocks, self.visible)
        self.sections = find_sections(self.body.blocks, self.passages, len(self.lines))
        packed = (msgspec.Raw(_pack(part)) for part in (self.body, self.passages, self.sections))
        return Parse(self.front, self._find_language(), *packed)

    def release(self) -> None:
        """Free what is quickly made again. It takes several times the memory of the text."""
        for name in ("lines", "visible", "body", "passages", "sections"):
            vars(self).pop(name, None)

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def body(self) -> Body:
        return _BODY.decode(self.parse.body)

    @cached_property
    def passages(self) -> list[Passage]:
        return _PASSAGES.decode(self.parse.passages)

    @cached_property
    def sections(self) -> list[Section]:
        return _SECTIONS.decode(self.parse.sections)

    @cached_property
    def size(self) -> int:
        """The visible characters of the body, without headings, spaces or table ruling."""
        return sum(passage.size for passage in self.passages)

    @property
    def front_lines(self) -> list[str]:
        """The lines between the front matter's fences."""
        return self.lines[self.front.line : self.front.end - 1] if self.front.end else []

    @cached_property
    def meta(self) -> dict[str, Any]:
        """Front matter with lower-case keys, those under `specdojo` lifted to the top."""
        flat = {str(key).lower(): value for key, value in self.front.data.items()}
        nested = flat.pop(NAMESPACES[0], None)
        if isinstance(nested, dict):
            flat |= {key.lower(): item for key, item in nested.items()}
        return flat

    def field(self, key: str) -> str:
        """A front matter value that is text, else ""."""
        value = self.meta.get(key)
        return value.strip() if isinstance(value, str) else ""

    @property
    def id(self) -> str | None:
        return self.field("id") or None

    @property
    def name(self) -> str:
        """How records refer to it: its id, or its path where it has none."""
        return self.id or self.path

    @cached_property
    def visible(self) -> list[str]:
        """The lines without hidden comments or an inline grade. Line numbers hold."""
        lines = shown_lines(self.front, self.lines) + self.lines[self.front.end :]
        cuts: dict[int, list[tuple[int, int | None]]] = {}
        for comment in self.body.comments:
            for number in range(comment.line, min(comment.end, len(lines)) + 1):
                start = comment.column if number == comment.line else 0
                cuts.setdefault(number, []).append(
                    (start, comment.end_column if number == comment.end else None)
                )
        for number, spans in cuts.items():
            data = lines[number - 1].encode()
            starts = [0, *(len(data) if end is None else end for _, end in spans)]
            ends = [*(start for start, _ in spans), len(data)]
            lines[number - 1] = b"".join(data[a:b] for a, b in zip(starts, ends, strict=True)).decode()
        return lines

    def _find_language(self) -> Language:
        """Japanese from one kana in fifty characters: specs are full of code and English names."""
        if self.text.isascii():
            return "en"
        sample = "".join(self.visible)[:20_000]
        data = sample.encode()
        enough = max(len(sample) - data.count(b" "), 1) / 50
        counts = accumulate(map(data.count, _KANA_LEADS)) if b"\xe3" in data else ()
        return "ja" if any(kana >= enough for kana in counts) else "en"

    @property
    def first_line(self) -> int:
        """The first line of the body that shows, usually the title."""
        return self.text_line(self.front.end + 1)

    def section_at(self, line: int) -> Section | None:
        """The innermost section that holds a line."""
        index = bisect_right(self.sections, line, key=lambda section: section.line)
        return self.sections[index - 1] if index else None

    def passage_at(self, line: int) -> Passage | None:
        index = bisect_right(self.passages, line, key=lambda passage: passage.line)
        return self.passages[index - 1] if index and line <= self.passages[index - 1].end else None

    def text_line(self, line: int) -> int:
        """`line` if it shows any text, else the next one that does, else the last that does."""
        line = min(line, len(self.lines))
        if self.quote(line):
            return line
        order = (*range(line, len(self.lines) + 1), *range(line, 0, -1))
        return next((number for number in order if self.visible[number - 1].strip()), 1)

    def quote(self, line: int) -> str:
        """The start of a line, as it is in the file."""
        text = self.visible[line - 1].strip()[:QUOTE_LENGTH]
        while text not in self.lines[line - 1]:  # a comment was cut out of the middle
            text = text[:-1]
        return text.rstrip()

    @cached_property
    def text_hash(self) -> str:
        """Changes with what a judge would read, but not with spacing, comments or an inline grade."""
        body = self.visible[self.front.end :]
        words = "\n".join([line for line in body if "|" not in line or squeeze(line)]).split()
        # In code, indentation is meaning.
        code = (line for start, end in self.body.code for line in self.lines[start - 1 : end] if line.strip())
        return digest(
            unicodedata.normalize("NFC", msgspec.json.encode(self.front.data, order="sorted").decode()),
            unicodedata.normalize("NFC", _IDLE_SPACE.sub("", " ".join(words)).replace(" ", "\0")),
            *(str(len(line) - len(line.lstrip())) for line in code),
        )

"""Front matter: where it is, what it says, and which of its text a judge may see."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import yaml
from msgspec import Struct

from tehon.errors import FileError
from tehon.structured import parse_toml, parse_yaml, yaml_nodes
from tehon.widths import with_plain_spaces

# The maps that may hold an inline grade. SpecDojo keeps all of its keys in the first.
NAMESPACES = ("specdojo", "tehon")
_PART = "front matter, "
_KEY_LINE = re.compile(r"""["']?[\w$.-]+["']?[ \t　]*(:(\s|$)|=)""")
TOML_GRADE_HEADER = re.compile(rf"\s*\[({'|'.join(NAMESPACES)})\.grade[].]")


class FrontMatter(Struct, frozen=True, array_like=True):
    """`line` and `end` are its fences, or 0 where there is none. `data` is without the inline grade."""

    syntax: Literal["yaml", "toml"] | None = None
    line: int = 0
    end: int = 0
    data: dict[str, Any] = {}
    grade: dict[str, Any] | None = None


def read_front_matter(lines: list[str], path: str, lenient: bool = False) -> FrontMatter:
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    fence = lines[start].rstrip()
    if fence not in ("---", "+++"):
        return FrontMatter()
    closers = (fence, "...") if fence == "---" else (fence,)
    end = next((i for i in range(start + 1, len(lines)) if lines[i].rstrip() in closers), None)
    inner = lines[start + 1 : end]
    first = next((line for line in inner if line.strip() and not line.startswith("#")), "")
    has_keys = bool(_KEY_LINE.match(first.lstrip()))
    if end is None:
        if has_keys and inner[0].strip():
            raise FileError(path, f"{_PART}line {start + 1}: never closed. End it with a `{fence}` line.")
        return FrontMatter()
    try:
        return _parsed(inner, fence, start, end, has_keys, path)
    except FileError:
        if lenient:
            return FrontMatter(None, start + 1, end + 1)
        raise


def _parsed(inner: list[str], fence: str, start: int, end: int, has_keys: bool, path: str) -> FrontMatter:
    text = "\n".join(inner) + "\n"
    if fence == "+++":
        data = _as_text(parse_toml(text, path, part=_PART, first_line=start + 2))
        return _without_grade("toml", start + 1, end + 1, data)
    if not has_keys and inner and not inner[0].strip() and any(map(str.strip, inner)):
        return FrontMatter()  # a rule, a blank line and prose: a page that opens with a thematic break
    data = parse_yaml(text, path, part=_PART, first_line=start + 2) or {}
    if not isinstance(data, dict):
        raise FileError(path, f"{_PART}line {start + 2}: expected `key: value` lines. Mend the YAML there.")
    return _without_grade("yaml", start + 1, end + 1, data)


def _as_text(value: Any) -> Any:
    """TOML's typed scalars as strings, which is how YAML's are read."""
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _without_grade(syntax: Literal["yaml", "toml"], line: int, end: int, data: dict[str, Any]) -> FrontMatter:
    grade = None
    for namespace in NAMESPACES:
        keys = data.get(namespace)
        if isinstance(keys, dict) and isinstance(keys.get("grade"), dict):
            found = keys.pop("grade")
            grade = grade or found
            if not keys:
                del data[namespace]
    return FrontMatter(syntax, line, end, data, grade)


def shown_lines(front: FrontMatter, lines: list[str]) -> list[str]:
    """The lines down to the closing fence, with comments and the inline grade blanked."""
    shown = lines[: front.end]
    inner = shown[front.line : -1]
    if front.grade is not None and not front.data:
        return [""] * front.end
    if front.syntax == "toml":
        shown[front.line : -1] = _shown_toml(inner)
    elif front.syntax and (front.grade is not None or any("#" in line for line in inner)):
        shown[front.line : -1] = _shown_yaml("\n".join(inner), front)
    return shown


def _shown_toml(lines: list[str]) -> Iterator[str]:
    in_grade = False
    for line in lines:
        if line.lstrip().startswith("["):
            in_grade = bool(TOML_GRADE_HEADER.match(line))
        yield "" if in_grade or line.lstrip().startswith("#") else line


def _shown_yaml(text: str, front: FrontMatter) -> list[str]:
    characters = list(text)
    for start, end in (*_comment_spans(text), *_grade_spans(text, front)):
        characters[start:end] = [c if c == "\n" else "" for c in text[start:end]]
    return [line.rstrip() for line in "".join(characters).split("\n")]


def _comment_spans(text: str) -> Iterator[tuple[int, int]]:
    """A comment is whatever starts with # between two tokens."""
    position = 0
    token: Any
    for token in yaml.scan(with_plain_spaces(text), Loader=yaml.CBaseLoader):
        for comment in re.compile("#.*").finditer(text, position, token.start_mark.index):
            yield comment.span()
        position = max(position, token.end_mark.index)


def _grade_spans(text: str, front: FrontMatter) -> Iterator[tuple[int, int]]:
    root = yaml_nodes(text)
    for namespace, keys in root.value if isinstance(root, yaml.MappingNode) else ():
        if namespace.value in NAMESPACES and isinstance(keys, yaml.MappingNode):
            for key, value in keys.value:
                if key.value == "grade" and isinstance(value, yaml.MappingNode):
                    first, last = (key, value) if namespace.value in front.data else (namespace, keys)
                    before = text[: first.start_mark.index].removesuffix(", ")
                    yield len(before), len(text[: last.end_mark.index].rstrip())

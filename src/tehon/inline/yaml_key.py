"""Putting the grade into YAML front matter, and taking it out, with no other character touched."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from msgspec import Struct

from tehon.documents.front_matter import NAMESPACES
from tehon.inline.text import Edit
from tehon.widths import with_plain_spaces

_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9_./-]*(:[A-Za-z0-9_./-]+)*|(?=.*[a-df])[0-9a-f]{16,}")
_NOT_TEXT = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}


class _Node(Struct):
    """Characters `start` to `end`. Unlike a composed node, an alias has its own place."""

    start: int
    end: int
    value: str = ""
    flow: bool = False
    pairs: "list[tuple[_Node, _Node]] | None" = None

    def find(self, key: str) -> int | None:
        """The index of the key's pair, if its value is a map."""
        pairs = enumerate(self.pairs or ())
        return next((i for i, (name, value) in pairs if name.value == key and value.pairs is not None), None)


def add_yaml(lines: list[str], namespace: str, record: dict[str, Any], note: str) -> Edit:
    """`lines` are those between the fences. `note` is a comment for the line of `content_hash`."""
    text = "\n".join(lines) + "\n"
    root = _parse(text)
    index = root.find(namespace)
    parent = root if index is None else (root.pairs or [])[index][1]
    entry = {namespace: {"grade": record}} if index is None else {"grade": record}
    if parent.flow:
        at = parent.pairs[-1][1].end if parent.pairs else parent.end - 1
        return _splice(text, at, at, (", " if parent.pairs else "") + _flow(entry)[2:-2])
    first_key = parent.pairs[0][0].start if parent.pairs else 0
    indent = " " * _indent(text, first_key) if parent.pairs else ""
    at = len(lines) if index is None else _line_after(text, parent.end)
    return Edit(at, at, tuple(_block(entry, indent, note)))


def remove_yaml(lines: list[str]) -> Edit | None:
    """The edit that removes one grade, with its namespace if nothing else is in that."""
    text = "\n".join(lines) + "\n"
    root = _parse(text)
    for namespace in NAMESPACES:
        if (outer := root.find(namespace)) is not None:
            keys = (root.pairs or [])[outer][1]
            if (inner := keys.find("grade")) is not None:
                return _cut(text, keys, inner) if len(keys.pairs or ()) > 1 else _cut(text, root, outer)
    return None


def _cut(text: str, parent: _Node, index: int) -> Edit:
    pairs = parent.pairs or []
    key, value = pairs[index]
    if not parent.flow:
        return Edit(text.count("\n", 0, key.start), _line_after(text, value.end))
    if index:
        return _splice(text, pairs[index - 1][1].end, value.end, "")
    return _splice(text, key.start, pairs[1][0].start if pairs[1:] else value.end, "")


def _splice(text: str, start: int, end: int, new: str) -> Edit:
    line = text[text.rfind("\n", 0, start) + 1 : start] + new + text[end : text.index("\n", end)]
    return Edit(text.count("\n", 0, start), text.count("\n", 0, end) + 1, (line,))


def _indent(text: str, position: int) -> int:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return len(line) - len(line.lstrip(" "))


def _line_after(text: str, end: int) -> int:
    return text.count("\n", 0, end - 1) + 1


def _parse(text: str) -> _Node:
    events = iter(yaml.parse(with_plain_spaces(text), Loader=yaml.CBaseLoader))
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    return _node(first, events) if first else _Node(0, 0)


def _node(event: Any, events: Iterator[Any]) -> _Node:
    node = _Node(event.start_mark.index, event.end_mark.index, getattr(event, "value", ""))
    if isinstance(event, yaml.CollectionStartEvent):
        children = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            children.append(_node(inner, events))
        node.flow = bool(event.flow_style)
        closer: Any = inner
        # A block collection's own end lies past the comments and blank lines that follow it.
        node.end = closer.end_mark.index if node.flow else children[-1].end
        if isinstance(event, yaml.MappingStartEvent):
            node.pairs = list(zip(children[::2], children[1::2], strict=True))
    return node


def _block(entries: dict[str, Any], indent: str, note: str) -> Iterator[str]:
    """Maps of numbers go on one line, spaced as Prettier would leave them."""
    for key, value in entries.items():
        if isinstance(value, dict) and not all(isinstance(item, int) for item in value.values()):
            yield f"{indent}{_flow(key)}:"
            yield from _block(value, indent + "  ", note)
        else:
            yield f"{indent}{_flow(key)}: {_flow(value)}{note if key == 'content_hash' else ''}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT:
        return value
    return quoted(value)


def quoted(value: str | int) -> str:
    """As JSON writes it, which YAML and TOML both read."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", text)

"""YAML and TOML from users' files, read safely and checked against a type."""

import re
import tomllib
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
import yaml

from tehon.errors import FileError
from tehon.widths import with_plain_spaces

T = TypeVar("T")

MAX_DEPTH = 50
MAX_VALUES = 200_000
# tomllib needs memory by the square of a key's parts.
_DEEP_KEY = rf"""(?:\.[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}"""


def parse_yaml(text: str, name: str, *, part: str = "", first_line: int = 1) -> Any:
    """Every scalar stays a string, so that `no` and `010` keep their meaning."""
    text = with_plain_spaces(text)
    try:
        _check_size(text, name)
        return yaml.load(text, Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = first_line + min(mark.line if mark else 0, text.rstrip().count("\n"))
        raise FileError(name, f"{part}line {line}: {error.problem}. Mend the YAML there.") from error
    except (yaml.YAMLError, ValueError) as error:
        raise FileError(name, f"{part}{str(error).splitlines()[0]}. Mend the YAML.") from error


def yaml_nodes(text: str) -> yaml.Node | None:
    """The styles and places of what `parse_yaml` has accepted."""
    node: yaml.Node | None = yaml.compose(with_plain_spaces(text), Loader=yaml.CBaseLoader)
    return node


def parse_toml(text: str, name: str, *, part: str = "", first_line: int = 1) -> dict[str, Any]:
    too_deep = FileError(name, f"{part}the TOML nests deeper than the limit of {MAX_DEPTH}. Flatten it.")
    if re.search(_DEEP_KEY, text):
        raise too_deep
    try:
        data = tomllib.loads("\n" * (first_line - 1) + with_plain_spaces(text, "toml"))
    except ValueError as error:  # also for a number of thousands of digits
        raise FileError(name, f"{part}{str(error).partition(';')[0]}. Mend the TOML there.") from error
    except RecursionError as error:
        raise too_deep from error
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        values = (value for it in level for value in (it.values() if isinstance(it, dict) else it))
        level = [value for value in values if isinstance(value, dict | list)]
    if level:
        raise too_deep
    return data


def convert(data: Any, shape: type[T], name: str) -> T:
    """`data` as a typed value. An unknown key's error suggests the nearest known one."""
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        unknown = re.search(r"unknown field `(.*?)`", str(error))
        hint = suggestion(unknown[1], _field_names(shape)) if unknown else ""
        raise FileError(name, f"{error}.{hint or ' Mend it there.'}") from error


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _field_names(shape: type) -> set[str]:
    definitions = msgspec.json.schema(shape).get("$defs", {}).values()
    return {key for definition in definitions for key in definition.get("properties", ())}


def _check_size(text: str, name: str) -> None:
    """Refuse deep nesting, which overflows libyaml's stack, and aliases that expand without bound."""
    if len(text) < 2000 and "*" not in text and sum(map(text.count, "[{-?:")) < 4 * MAX_DEPTH:
        return
    total = 0
    # By anchor: its number of values, and how many levels it has.
    anchored: dict[str | None, tuple[int, int]] = {}
    # Each with its anchor and the total when it opened; and for each, the deepest level reached inside.
    open_collections: list[tuple[str | None, int]] = []
    deepest = [0]
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        size, levels = anchored.get(event.anchor, (1, 0)) if isinstance(event, yaml.AliasEvent) else (1, 0)
        total += size
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, total))
            deepest.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            levels = deepest.pop() - len(open_collections)
            anchored[anchor] = total - before, levels
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = 1 + len(event.value) // 100, 0
        deepest[-1] = max(deepest[-1], len(open_collections) + levels)
        if deepest[-1] > MAX_DEPTH:
            raise FileError(name, f"the YAML nests deeper than the limit of {MAX_DEPTH}. Flatten it.")
        if total > MAX_VALUES:
            raise FileError(name, f"the YAML expands past the limit of {MAX_VALUES:,} values. Shorten it.")

"""Putting the grade into TOML front matter, as a table at its end, and taking it out."""

import re
from collections.abc import Iterator
from typing import Any

from tehon.documents.front_matter import TOML_GRADE_HEADER
from tehon.inline.text import Edit
from tehon.inline.yaml_key import quoted


def add_toml(lines: list[str], namespace: str, record: dict[str, Any]) -> Edit:
    """`lines` are those between the fences."""
    return Edit(len(lines), len(lines), (f"[{namespace}.grade]", *_pairs(record)))


def remove_toml(lines: list[str]) -> Edit | None:
    """The edit that removes the first of the grade's tables. Comments below its last key stay."""
    start = next((index for index, line in enumerate(lines) if TOML_GRADE_HEADER.match(line)), None)
    if start is None:
        return None
    stop = start + 1
    for index in range(stop, len(lines)):
        if lines[index].lstrip().startswith("["):
            break
        if lines[index].lstrip()[:1] not in ("", "#"):
            stop = index + 1
    return Edit(start, stop)


def _pairs(entries: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in entries.items():
        name = prefix + (key if re.fullmatch("[A-Za-z0-9_-]+", key) else quoted(key))
        if isinstance(value, dict) and not all(isinstance(item, int) for item in value.values()):
            yield from _pairs(value, f"{name}.")
        elif isinstance(value, dict):
            yield f"{name} = {{ {', '.join(_pairs(value))} }}"
        elif isinstance(value, list):
            yield f"{name} = [{', '.join(map(quoted, value))}]"
        else:
            yield f"{name} = {quoted(value)}"

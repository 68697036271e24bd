"""A project's catalog: which documents are deliverables, and when each is done."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from tehon.files import as_saved, inside, read_text
from tehon.rubrics.rubric import Criterion
from tehon.structured import convert, parse_yaml

# A key with no value, or `null`, where a list may stand.
_Nothing = Annotated[str, Meta(pattern=r"^(null|~)?\Z")]


class _Condition(Struct, frozen=True):
    text: str
    roles: tuple[str, ...] = ()
    viewpoint: str = ""


class _Item(Struct, frozen=True):
    local_id: str = ""
    kind: str = ""
    path: str = ""
    depends_on: tuple[str, ...] | _Nothing = ()
    done_criteria: tuple[_Condition, ...] | _Nothing = ()


class _Group(Struct, frozen=True):
    base_path: str = ""
    groups: "tuple[_Group, ...] | _Nothing" = ()
    deliverables: tuple[_Item, ...] | _Nothing = ()


class Entry(Struct, frozen=True):
    """`depends_on` holds the paths of the entries that it names."""

    generated: bool
    depends_on: tuple[str, ...]
    criteria: tuple[Criterion, ...]


def read_catalog(root: Path, folder: str, encoding: str) -> dict[str, Entry]:
    """The entries by path. Where two name one path, the first counts."""
    items: list[tuple[str, _Item]] = []
    for file in sorted(inside(root, folder).glob("dct-*.y*ml")):
        name = posixpath.join(folder, file.name)
        data = parse_yaml(read_text(inside(root, name), name, encoding), name)
        items += _items(convert(data or {}, _Group, name), "")
    items = [(_as_saved(root, path), item) for path, item in items]
    paths = {item.local_id: path for path, item in reversed(items)}
    return {path: _entry(item, paths) for path, item in reversed(items)}


def _as_saved(root: Path, path: str) -> str:
    if path.isascii() or not (root / path).is_relative_to(root):
        return path
    return as_saved(root / path).relative_to(root).as_posix()


def _items(group: _Group, base: str) -> Iterator[tuple[str, _Item]]:
    """A path that starts with a slash starts at the root."""
    base = posixpath.join(base, group.base_path)
    for item in () if isinstance(group.deliverables, str) else group.deliverables:
        if item.path:
            yield posixpath.normpath(posixpath.join(base, item.path).lstrip("/")), item
    for inner in () if isinstance(group.groups, str) else group.groups:
        yield from _items(inner, base)


def _entry(item: _Item, paths: dict[str, str]) -> Entry:
    names = () if isinstance(item.depends_on, str) else item.depends_on
    conditions = () if isinstance(item.done_criteria, str) else item.done_criteria
    return Entry(
        generated=item.kind == "generated",
        depends_on=tuple(dict.fromkeys(paths[name] for name in names if name in paths)),
        criteria=tuple(
            Criterion(f"DC-{number:03}", condition.text.strip(), condition.roles, condition.viewpoint)
            for number, condition in enumerate(conditions, 1)
        ),
    )

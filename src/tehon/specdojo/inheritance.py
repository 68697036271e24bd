"""Reading a viewpoints file, and laying it over the common one that it extends."""

from pathlib import Path
from typing import Any

from tehon.errors import FileError
from tehon.files import inside, read_text
from tehon.structured import convert, parse_yaml, suggestion

COMMON_ID = "specdojo:pm-review-viewpoints"
COMMON_PATH = "docs/ja/specdojo/defaults/pm-review-viewpoints.yaml"
_PLACES = (COMMON_PATH, f"node_modules/specdojo/{COMMON_PATH}")
# The lists that merge, and the key that names an item in each.
_LISTS = {
    "categories": "id",
    "coverage_types": "id",
    "severity_levels": "id",
    "verdict_definitions": "id",
    "viewpoints": "id",
    "role_viewpoint_sets": "role",
}


def common_file(root: Path) -> str | None:
    """The repository's own copy, else that of the npm package installed in it."""
    return next((name for name in _PLACES if inside(root, name).is_file()), None)


def read_viewpoints(root: Path, name: str, encoding: str) -> dict[str, Any]:
    own = _read(root, name, encoding)
    if "extends" not in own:
        return own | {title: list(_by_key(own, title, name).values()) for title in _LISTS if title in own}
    if own["extends"] != COMMON_ID:
        raise FileError(name, f"`extends` can only be `{COMMON_ID}`. Mend it there.")
    common_name = common_file(root)
    if common_name is None:
        cause = "extends SpecDojo's common viewpoints, which are not in this repository"
        raise FileError(name, f"{cause}. Install the specdojo package here, or copy them to {COMMON_PATH}.")
    common = _read(root, common_name, encoding)
    merged = common | own
    disabled = convert(own.get("disabled") or {}, dict[str, list[str]], name)
    for title in _LISTS:
        items, overrides = _by_key(common, title, common_name), _by_key(own, title, name)
        for key in dict.fromkeys(disabled.get(title, ())):
            if key in overrides:
                raise FileError(name, f"`{key}` is both in `{title}` and disabled. Remove one of the two.")
            if items.pop(key, None) is None:
                hint = suggestion(key, items) or " Remove it."
                raise FileError(name, f"`disabled.{title}` names the unknown `{key}`.{hint}")
        merged[title] = list((items | overrides).values())
    return merged


def _read(root: Path, name: str, encoding: str) -> dict[str, Any]:
    text = read_text(inside(root, name), name, encoding)
    return convert(parse_yaml(text, name) or {}, dict[str, Any], name)


def _by_key(file: dict[str, Any], title: str, name: str) -> dict[str, dict[str, Any]]:
    items: dict[str, Any] = {}
    field = _LISTS[title]
    listed = file.get(title) or []
    for item in listed if isinstance(listed, list) else [None]:
        key = item.get(field) if isinstance(item, dict) else None
        if not key or not isinstance(key, str):
            raise FileError(
                name, f"`{title}` must be a list of items that each have `{field}`. Mend it there."
            )
        if key in items:
            raise FileError(name, f"`{title}` has `{key}` twice. Remove one.")
        items[key] = item
    return items

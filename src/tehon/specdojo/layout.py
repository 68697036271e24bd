"""Where a SpecDojo repository keeps its documents, and how they name each other."""

import re
from collections.abc import Iterator
from typing import Any

from tehon.documents.document import Document
from tehon.documents.passages import between

MARKER = ".specdojo"
NAMESPACE = "specdojo"
# The front matter keys that name related documents. Each is also the kind of what it names.
LINK_KEYS = ("rulebook", "recipe", "sample", "template")
# These name documents too, but state no requirements.
BASIS_KEYS = ("based_on", "part_of")
# Kinds whose links are followed when related documents are gathered.
GUIDING_KINDS = ("rulebook", "recipe")
LEFT_OUT_FOLDERS = ("generated", "trash")
DATA_SUFFIXES = (".yaml", ".yml", ".json")

_NO_LINK = ("", "none", "undecided", "not-needed")
_KATA = re.compile(r"(?:^|/)docs/[^/]+/specdojo/(rulebook|recipe|sample|template)s/")
_OUTLINE_HEADING = re.compile("本文構成|bodystructure|documentstructure|^outline")
_SCOPE = re.compile(r"^[#\d.\s]+`([a-z0-9-]+)[^`]*`\s*$")
_TITLE_COLUMNS = ("見出し", "章タイトル", "heading", "section", "章", "chapter", "内容")
_REQUIRED_COLUMNS = ("必須", "required")
_REQUIRED = ("○", "〇", "◯", "◎", "必須", "yes", "required", "✓")


def kata_kind(path: str) -> str | None:
    """A kata's folder gives its kind. Its `type` misleads: a sample carries that of what it shows."""
    match = _KATA.search(path) if "/specdojo/" in path else None
    return match[1] if match else None


def is_specdojo(document: Document) -> bool:
    return isinstance(document.front.data.get(NAMESPACE), dict)


def is_left_out(path: str) -> bool:
    return any(folder in LEFT_OUT_FOLDERS for folder in path.split("/")[:-1])


def declared_links(meta: dict[str, object], keys: tuple[str, ...] = LINK_KEYS) -> dict[str, list[str]]:
    """The ids under each link key."""
    links = {}
    for key in keys:
        if value := meta.get(key):
            names = (
                name.strip()
                for name in (value if isinstance(value, list) else [value])
                if isinstance(name, str)
            )
            if ids := [name for name in names if name.lower() not in _NO_LINK]:
                links[key] = ids
    return links


def outline_tables(rulebook: Document) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """Each outline that a rulebook lays down: its headings, and whether each is required.

    With it comes the start of the names that it is for, where a subheading such as `abc-index` says so.
    """
    span = next((section for section in rulebook.sections if _OUTLINE_HEADING.search(section.key)), None)
    for block in between(rulebook.passages, span.line, span.end) if span else ():
        if block.kind == "table" and (heading := rulebook.section_at(block.line)):
            scope = _SCOPE.search(rulebook.visible[heading.line - 1][:200])
            if rows := list(_outline_rows(rulebook.visible[block.line - 1 : block.end])):
                yield scope[1] if scope else "", rows


def _outline_rows(lines: list[str]) -> Iterator[tuple[str, bool]]:
    header, _, *rows = ([cell.strip(" *") for cell in line.strip().strip("|").split("|")] for line in lines)
    names = [name.lower() for name in header]
    required = next((names.index(name) for name in _REQUIRED_COLUMNS if name in names), None)
    rows = [row for row in rows if len(row) == len(header)]
    columns = [names.index(name) for name in _TITLE_COLUMNS if name in names]
    numbers = [column for column in columns if all(len(row[column]) < 5 for row in rows)]
    titles = [column for column in columns if column not in numbers] or columns
    # 内容 holds headings only beside a column of chapter numbers; elsewhere it describes a field.
    if required is not None and titles and [names[column] for column in columns] != ["内容"]:
        # Among numbered chapters, a row without a number is text that has no heading, such as a preface.
        numbered = [row for row in rows if row[0][:1].isdecimal()]
        for row in numbered or rows:
            yield row[titles[0]].replace("`", "").lstrip("# "), row[required].lower() in _REQUIRED


def data_meta(data: dict[str, Any]) -> dict[str, Any] | None:
    """Where a YAML or JSON document keeps what Markdown has in front matter."""
    info = data.get("info")
    places = (
        data.get(NAMESPACE),
        data,
        data.get("x-spec-meta"),
        isinstance(info, dict) and info.get("x-spec-meta"),
    )
    return next((meta for meta in places if isinstance(meta, dict) and isinstance(meta.get("id"), str)), None)

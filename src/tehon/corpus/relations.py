"""Ids, and the documents that declare each other by them."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from tehon.corpus.roles import stem
from tehon.corpus.summary import Summary
from tehon.errors import FileError
from tehon.files import composed, inside, read_text
from tehon.specdojo import layout
from tehon.structured import parse_yaml

_ID = re.compile(r"""id["']?\s*:\s*["']?([^\s"',}]+)""")


def _text_of(root: Path, path: str, encoding: str) -> str:
    try:
        return read_text(inside(root, path), path, encoding)
    except FileError:
        return ""


def read_data(root: Path, path: str, encoding: str) -> dict[str, Any]:
    """A YAML or JSON file's top map. Such files are not graded, so a broken one just says nothing."""
    text = _text_of(root, path, encoding)
    try:
        data = json.loads(text) if path.lower().endswith(".json") else parse_yaml(text, path)
    except (FileError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


class Relations:
    def __init__(
        self,
        summaries: Mapping[str, Summary],
        unreadable: Collection[str],
        data_files: Sequence[str],
        root: Path,
        encoding: str,
    ) -> None:
        self._summaries = summaries
        self._unreadable = unreadable
        self._root = root
        self._encoding = encoding
        self._metas: dict[str, dict[str, Any]] = {}
        self._data_files = data_files if any(summary.specdojo for summary in summaries.values()) else ()
        self._holders = defaultdict(list)
        for path, summary in summaries.items():
            if summary.id:
                self._holders[composed(summary.id)].append(path)

    def holders(self, name: str) -> list[str]:
        """The documents with this id."""
        return self._holders.get(composed(name), [])

    def find(self, name: str) -> str | None:
        return next(iter(self.holders(name)), None) or self._unlisted(composed(name))

    def _unlisted(self, name: str) -> str | None:
        """A YAML or JSON file; or a document that is unreadable or lacks its id, through its own fault."""
        holders = (
            path for path in self._mentions.get(name, ()) if composed(self._meta(path).get("id", "")) == name
        )
        return next(holders, None) or self._nameless.get(name.rpartition(":")[2])

    @cached_property
    def _mentions(self) -> dict[str, list[str]]:
        """The YAML and JSON files that may have each id. Searching them costs far less than parsing."""
        mentions = defaultdict(list)
        for path in self._data_files:
            for name in set(_ID.findall(_text_of(self._root, path, self._encoding))):
                mentions[composed(name)].append(path)
        return mentions

    def _meta(self, path: str) -> dict[str, Any]:
        if path not in self._metas:
            self._metas[path] = layout.data_meta(read_data(self._root, path, self._encoding)) or {}
        return self._metas[path]

    @cached_property
    def _nameless(self) -> dict[str, str]:
        kata = (
            path for path, summary in self._summaries.items() if not summary.id and layout.kata_kind(path)
        )
        return {composed(stem(path)): path for path in (*self._unreadable, *kata)}

    def declares(self, path: str) -> dict[str, list[str]]:
        summary = self._summaries.get(path)
        if summary:
            return summary.declares
        return layout.declared_links(self._meta(path)) if path in self._data_files else {}

    def related(self, path: str) -> set[str]:
        """Links in both directions, then two rounds of links out of the rulebooks and recipes found."""
        found = self._targets(path) | self._sources.get(path, set())
        for _ in range(2):
            guides = [other for other in found if layout.kata_kind(other) in layout.GUIDING_KINDS]
            found = found.union(*map(self._targets, guides))
        return found - {path}

    def _targets(self, path: str) -> set[str]:
        return {found for ids in self.declares(path).values() for name in ids if (found := self.find(name))}

    @cached_property
    def _sources(self) -> dict[str, set[str]]:
        """Only kata count in SpecDojo: a rulebook is not related to everything written by it."""
        sources = defaultdict(set)
        for path in (*self._summaries, *self._data_files):
            summary = self._summaries.get(path)
            if layout.kata_kind(path) or (summary and not summary.specdojo):
                for target in self._targets(path):
                    sources[target].add(path)
        return sources

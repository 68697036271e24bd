"""Whether a link leads anywhere, on disk or as a site generator would read it."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from tehon.corpus.corpus import Corpus
from tehon.corpus.fragments import Fragments
from tehon.corpus.roles import stem
from tehon.documents.document import SUFFIXES
from tehon.documents.sections import letters
from tehon.errors import FileError
from tehon.files import composed, inside
from tehon.specdojo import layout

_PAGE_ENDINGS = (*SUFFIXES, "/index.md", "/_index.md", "/README.md")
# How many links of one style are tried, to see whether that style works on disk at all.
_SAMPLE = 200
# Each folder of a path costs a call, and no real one is so deep.
_DEEPEST = 100


def style_of(target: str) -> str:
    """Links of one style work or fail for one reason."""
    if target.startswith("[["):
        return "[[id]]"
    ending = posixpath.splitext(target)[1].lower()
    if ending in SUFFIXES:
        name = "page.md"
    elif ending in ("", ".html"):
        name = "page"
    else:
        name = "file.ext"
    return f"/{name}" if target.startswith("/") else name


class Links:
    """A target is a path without its fragment, or "[[" and an id."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._exists: dict[str, bool] = {}
        self._fragments: dict[str, Fragments] = {}

    def resolve(self, source: str, target: str) -> str | None:
        """Where it leads; "" if that cannot be known, None if it leads nowhere."""
        if target.startswith("[["):
            name = target.removeprefix("[[")
            return self._corpus.find(name) or self._by_name().get(letters(posixpath.basename(name)))
        for path in readings(source, target):
            if path == ".." or path.startswith("../") or layout.is_left_out(path):
                return ""
            if listed := self._corpus.listed(path):
                return listed
            if self._is_there(path):
                return path
        return None

    def failure_rate(self, source: str, style: str) -> tuple[int, int]:
        """How many links of this style fail under the same top folder, of how many tried."""
        area = _area(source)
        return self._corpus.once(("link rate", area, style), lambda: self._try(self._by_style()[area, style]))

    def _try(self, links: list[tuple[str, str]]) -> tuple[int, int]:
        sample = links[:: len(links) // _SAMPLE + 1]
        # One file that has gone is not a pattern, however many link to it.
        fates = {
            (posixpath.basename(target), self.resolve(source, target) is None) for source, target in sample
        }
        return sum(dead for _, dead in fates), len(fates)

    def _by_style(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        def gather() -> dict[tuple[str, str], list[tuple[str, str]]]:
            links = defaultdict(list)
            for path, summary in self._corpus.summaries.items():
                for target in summary.links:
                    links[_area(path), style_of(target)].append((path, target))
            return links

        return self._corpus.once("links by style", gather)

    def _by_name(self) -> dict[str, str]:
        """Wikis link by file name or title."""
        summaries = self._corpus.summaries.items()
        return self._corpus.once(
            "names", lambda: {letters(name): path for path, s in summaries for name in (s.title, stem(path))}
        )

    def _is_there(self, path: str) -> bool:
        if path not in self._exists:
            try:
                self._exists[path] = path == "." or self._is_on_disk(path)
            except (FileError, PermissionError):
                self._exists[path] = True  # outside the root, or out of sight: unchecked, not dead
            except (OSError, ValueError):
                self._exists[path] = False
        return self._exists[path]

    def _is_on_disk(self, path: str) -> bool:
        """Looked up by name in its folder: Windows and macOS open spellings that a web server would not."""
        folder, name = posixpath.split(path)
        if folder and not self._is_there(folder):
            return False
        entry = self._corpus.once(("entries", folder), lambda: self._entries(folder)).get(composed(name))
        if entry is None:
            return False
        return not entry.is_symlink() or os.path.lexists(inside(self._corpus.root, path))

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        return {composed(entry.name): entry for entry in os.scandir(inside(self._corpus.root, folder))}

    def fragments(self, path: str) -> Fragments | None:
        """None where `path` is no readable document."""
        if path not in self._fragments and path in self._corpus.summaries:
            with suppress(FileError):
                self._fragments[path] = Fragments(self._corpus.document(path))
        return self._fragments.get(path)


def links_of(corpus: Corpus) -> Links:
    return corpus.once("links", lambda: Links(corpus))


def _area(path: str) -> str:
    return path.partition("/")[0] if "/" in path else ""


def readings(source: str, target: str) -> Iterator[str]:
    """The literal path first, then the pages that a site would serve at that address."""
    folder, target = source.rpartition("/")[0], unquote(target)
    if target.count("/") > _DEEPEST:
        return
    if target.startswith("/"):
        parts = folder.split("/")
        bases = ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]
        bases += [posixpath.join(base, assets) for base in bases for assets in ("static", "public")]
    else:
        bases = [folder]
        if not target.lower().endswith(SUFFIXES):
            bases.append(posixpath.splitext(source)[0])  # a page is served as a folder
    for base in bases:
        path = posixpath.normpath(f"./{base}/{target}")
        yield path
        if style_of(target).endswith("page"):
            yield from (path.removesuffix(".html") + ending for ending in _PAGE_ENDINGS)

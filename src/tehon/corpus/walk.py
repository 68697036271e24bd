"""Which files under the root are documents."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tehon.documents.document import SUFFIXES
from tehon.errors import FileError
from tehon.files import composed, inside, read_bytes
from tehon.specdojo.layout import DATA_SUFFIXES

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SKIPPED_FOLDERS = ("node_modules", "site-packages", "__pycache__")
_OWN_FILES = (".plan.md", ".reply.md")
_JUNCTION = 0xA0000003
BAD_NAME = "its name is not valid UTF-8, so no report could hold it. Rename it."

# Patterns, with the folder that they are relative to. Later ones overrule earlier ones.
Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    """They match composed paths. Like git, pass over a line that is no valid pattern."""
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    for line in lines:
        try:
            valid += GitIgnoreSpec.from_lines([composed(line)], backend="simple").patterns
        except ValueError:
            continue
    return GitIgnoreSpec(valid, backend="simple")


def is_document(name: str) -> bool:
    name = name.lower()
    return name.endswith(SUFFIXES) and not name.endswith(_OWN_FILES)


class Walk:
    """Lists files that are neither hidden, ignored nor excluded. Follows no link to a folder."""

    def __init__(self, root: Path, exclude: Iterable[str], left_out: Iterable[str] = ()) -> None:
        self._root = root
        self._skipped = {*_SKIPPED_FOLDERS, *left_out}
        self._excluded: Ignores = (("", patterns(exclude)),) if exclude else ()
        # Folders that could not be listed and names that could not be read, with the cause.
        self.failures: dict[str, str] = {}

    def files(self, start: str = "") -> Iterator[str]:
        """Ignore files above `start` do not apply: whoever names an ignored folder means it."""
        pending: list[tuple[str, Ignores]] = [(f"{start}/" if start else "", ())]
        while pending:
            folder, ignores = pending.pop()
            try:
                entries = list(os.scandir(self._root / folder))
            except OSError as error:
                cause = f"cannot be listed: {error.strerror}. Mend that, or exclude it."
                self.failures[folder.rstrip("/") or "."] = cause
                continue
            if any(entry.name == ".gitignore" for entry in entries):
                ignores += self._ignore_file(folder)
            for entry in entries:
                path = folder + entry.name
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if self._is_own_folder(entry) and self._wanted(path + "/", ignores):
                        pending.append((path + "/", ignores))
                elif self._is_own_file(entry) and self._wanted(path, ignores):
                    yield path

    def _is_own_folder(self, entry: os.DirEntry[str]) -> bool:
        """On Windows a junction passes for a folder, though it is a link."""
        tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) if os.name == "nt" else 0
        return entry.name not in self._skipped and tag != _JUNCTION

    @staticmethod
    def _is_own_file(entry: os.DirEntry[str]) -> bool:
        """A link's target is either outside the root or listed under its own name."""
        name = entry.name.lower()
        return name.endswith(SUFFIXES + DATA_SUFFIXES) and entry.is_file(follow_symlinks=False)

    def _ignore_file(self, folder: str) -> Ignores:
        name = f"{folder}.gitignore"
        try:
            text = read_bytes(inside(self._root, name), name).decode("utf-8-sig", "replace")
        except FileError:
            return ()
        return ((folder, patterns(text.splitlines())),)

    def _wanted(self, path: str, ignores: Ignores) -> bool:
        if self._ignored(path, ignores):
            return False
        shown = path.encode(errors="replace").decode()
        if shown != path and (path.endswith("/") or is_document(path)):
            self.failures[shown.rstrip("/")] = BAD_NAME
        return shown == path

    def _ignored(self, path: str, ignores: Ignores) -> bool:
        for folder, spec in (*self._excluded, *reversed(ignores)):
            verdict = spec.check_file(composed(path.removeprefix(folder))).include
            if verdict is not None:
                return verdict
        return False

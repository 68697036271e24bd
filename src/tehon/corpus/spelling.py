"""A path as its folders spell it. macOS also opens other letter cases and forms, and tells no difference."""

from contextlib import suppress
from pathlib import Path

from tehon.files import composed


class Spelling:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[Path, dict[str, str]] = {}

    def of(self, place: Path) -> str:
        """From the root, with `/`."""
        found = self._root
        for name in place.relative_to(self._root).parts:
            names = self._names_in(found)
            found /= names.get(name) or names.get(_folded(name), name)
        return found.relative_to(self._root).as_posix()

    def _names_in(self, folder: Path) -> dict[str, str]:
        if folder not in self._folders:
            names: list[str] = []
            with suppress(OSError):
                names = [entry.name for entry in folder.iterdir()]
            self._folders[folder] = {_folded(name): name for name in names} | {name: name for name in names}
        return self._folders[folder]


def _folded(name: str) -> str:
    return composed(name).lower()

"""The file .tehon/cache/documents.msgpack: what earlier runs made of each document."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Raw, Struct

from tehon.corpus.roles import Role
from tehon.corpus.summary import Summary
from tehon.errors import FileError
from tehon.files import STATE_FOLDER, digest, inside, scratch_folder, write_bytes

_FILE = "documents.msgpack"
# Below this share of changed entries, parsing them on each run costs less than writing the file once.
_WORTH_SAVING = 0.01


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """Until it has `settled`, a file may change again within one tick and keep its stamp."""

    stamp: str
    settled: bool
    checksum: str
    role: Role
    summary: Summary
    parse: Raw


class Cache:
    """`entries` is empty where the file is absent, damaged or from other code or `settings`."""

    def __init__(self, root: Path, *settings: str) -> None:
        self._root = root
        self._version = digest(_code_version(), *settings).encode()
        self._size = 0
        self.entries: dict[str, Entry] = {}
        with suppress(OSError, FileError, msgspec.DecodeError):
            place = inside(root, f"{STATE_FOLDER}/cache/{_FILE}")
            data = memoryview(place.read_bytes() if place.is_file() else b"")
            start = len(self._version) + 4
            if data[:start] == self._header(data[start:]):
                self.entries = msgspec.msgpack.decode(data[start:], type=dict[str, Entry])
                self._size = len(data)

    def update(self, entries: dict[str, Entry]) -> None:
        known = self.entries
        changed = sum(len(entry.parse) for path, entry in entries.items() if known.get(path) is not entry)
        if changed > self._size * _WORTH_SAVING or not known.keys() <= entries.keys():
            data = msgspec.msgpack.encode(entries)
            with suppress(FileError):  # a read-only tree or a full disk only costs time
                place = scratch_folder(self._root, "cache") / _FILE
                write_bytes(place, self._header(data) + data, durable=False)

    def _header(self, data: bytes | memoryview) -> bytes:
        return self._version + crc32(data).to_bytes(4)


def _code_version() -> str:
    """Changes with any file that has a say in what is stored, the parser's included."""
    package = Path(__file__).parents[1]
    globs = (
        "documents/*.py",
        "corpus/*.py",
        "specdojo/layout.py",
        "structured.py",
        "widths.py",
        "files.py",
        "data/corpus.*",
    )
    files = sorted(file for pattern in globs for file in package.glob(pattern))
    parser = find_spec("pyromark")
    files += [Path(parser.origin)] if parser and parser.origin else []
    return " ".join(f"{status.st_size}:{status.st_mtime_ns}" for status in map(Path.stat, files))

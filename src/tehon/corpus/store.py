"""Every document's summary and parse, kept between runs so that only changed files are parsed."""

import os
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from tehon.cores import spread
from tehon.corpus.roles import is_named_template
from tehon.corpus.summary import Summary, summarise
from tehon.documents.document import Document, Parse
from tehon.errors import FileError
from tehon.files import (
    STATE_FOLDER,
    digest,
    inside,
    named_errors,
    read_text,
    scratch_folder,
    write_bytes,
)

_FILE = "documents.msgpack"
# The coarsest clock among file systems (FAT) ticks every two seconds.
_TICK_NS = 2 * 10**9


class _Entry(Struct, frozen=True, array_like=True, gc=False):
    """Until it has `settled`, a file may change again within one tick and keep its stamp."""

    stamp: str
    settled: bool
    checksum: str
    summary: Summary
    parse: Parse


_ENTRIES = msgspec.msgpack.Decoder(dict[bytes, _Entry])


class Store:
    """`paths` lie inside the root and lead through no link."""

    def __init__(
        self, root: Path, encoding: str, paths: list[str], failures: dict[str, str], wanted: set[str]
    ) -> None:
        """A document that is `wanted` is kept if it is parsed here, so that it is read only once."""
        self._wanted = wanted
        self._documents: dict[str, Document] = {}
        self._root = root
        self._encoding = encoding
        self._listed = {path for path in paths if path not in failures}
        self._entries: dict[str, _Entry] = {}
        self._failures = dict(failures)
        version = digest(_code_version(), encoding).encode()
        known = self._load(version)
        found = {path: known.get(os.fsencode(path)) for path in paths if path not in failures}
        due = [path for path, entry in found.items() if not self._holds(path, entry)]
        read = spread(lambda path: self._entry_or_cause(path, found[path]), due, _Entry | str)
        for path, entry in (found | dict(zip(due, read, strict=True))).items():
            if isinstance(entry, str):
                self._failures[path] = entry
            elif entry:
                self._entries[path] = entry
        fresh = {os.fsencode(path): entry for path, entry in self._entries.items()}
        if fresh != known:
            self._save(version, fresh)
        self.summaries = {path: entry.summary for path, entry in self._entries.items()}

    def document(self, path: str) -> Document:
        if path in self._failures:
            raise FileError(path, self._failures[path])
        if path not in self._documents:
            text = self._text(path)
            if not (entry := self._entry_with(path, text)):
                return Document(path, text)
            self._documents[path] = Document(path, text, entry.parse)
        return self._documents[path]

    def summary_of(self, document: Document) -> Summary:
        path = document.path
        entry = (
            self._entries[path]
            if self._documents.get(path) is document
            else self._entry_with(path, document.text)
        )
        return entry.summary if entry else summarise(document)

    def _entry_with(self, path: str, text: str) -> _Entry | None:
        entry = self._entries.get(path)
        return entry if entry and entry.checksum == digest(text) else None

    def _text(self, path: str) -> str:
        place = f"{self._root}/{path}" if path in self._listed else inside(self._root, path)
        return read_text(place, path, self._encoding)

    def _status(self, path: str) -> os.stat_result:
        return os.stat(f"{self._root}/{path}")  # noqa: PTH116 (a Path costs more than the call)

    def _holds(self, path: str, entry: _Entry | None) -> bool:
        try:
            return entry is not None and entry.settled and entry.stamp == _stamp(self._status(path))
        except OSError:
            return False

    def _entry_or_cause(self, path: str, known: _Entry | None) -> _Entry | str:
        try:
            return self._entry(path, known)
        except FileError as error:
            return error.cause

    def _entry(self, path: str, known: _Entry | None) -> _Entry:
        with named_errors(path, "read"):
            status = self._status(path)
        stamp = _stamp(status)
        settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _TICK_NS
        text = self._text(path)
        checksum = digest(text)
        if known and known.stamp == stamp and known.checksum == checksum:
            return msgspec.structs.replace(known, settled=settled)
        # A template's front matter is often no YAML until its blanks are filled.
        document = Document(path, text, lenient=is_named_template(path))
        summary = summarise(document)
        if path in self._wanted:
            document.release()
            self._documents[path] = document
        return _Entry(stamp, settled, checksum, summary, document.parse)

    def _load(self, version: bytes) -> dict[bytes, _Entry]:
        with suppress(OSError, FileError, msgspec.DecodeError):
            place = inside(self._root, f"{STATE_FOLDER}/cache/{_FILE}")
            data = memoryview(place.read_bytes() if place.is_file() else b"")
            start = len(version) + 4
            if data[:start] == version + crc32(data[start:]).to_bytes(4):
                return _ENTRIES.decode(data[start:])
        return {}

    def _save(self, version: bytes, entries: dict[bytes, _Entry]) -> None:
        data = msgspec.msgpack.encode(entries)
        with suppress(FileError):  # a read-only tree or a full disk only costs time
            write_bytes(scratch_folder(self._root, "cache") / _FILE, version + crc32(data).to_bytes(4) + data)


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _code_version() -> str:
    """Changes with any file that has a say in what is stored, the parser's included."""
    package = Path(__file__).parents[1]
    globs = ("documents/*.py", "corpus/*.py", "specdojo/layout.py", "structured.py", "data/corpus.*")
    files = sorted(file for pattern in globs for file in package.glob(pattern))
    parser = find_spec("pyromark")
    files += [Path(parser.origin)] if parser and parser.origin else []
    return " ".join(f"{status.st_size}:{status.st_mtime_ns}" for status in map(Path.stat, files))

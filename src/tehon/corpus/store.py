"""Every document's summary and parse. Only files that the cache does not cover are parsed."""

import os
import time
from pathlib import Path

import msgspec

from tehon.config import Config
from tehon.cores import spread
from tehon.corpus.cache import Cache, Entry
from tehon.corpus.roles import is_named_template, role_of
from tehon.corpus.summary import Summary, summarise
from tehon.documents.document import Document, Parse
from tehon.errors import FileError
from tehon.files import digest, inside, named_errors, read_text

# The coarsest clock among file systems (FAT) ticks every two seconds.
_TICK_NS = 2 * 10**9
_PARSE = msgspec.msgpack.Decoder(Parse)


class Store:
    """`paths` lie inside the root and lead through no link. `failures` gives why a file cannot be read."""

    def __init__(
        self, root: Path, config: Config, paths: list[str], failures: dict[str, str], wanted: set[str]
    ) -> None:
        """A document that is `wanted` is kept if it is parsed here, so that it is read only once."""
        self.failures = dict(failures)
        self._root = root
        self._encoding = config.encoding
        self._templates = config.templates
        self._wanted = wanted
        self._documents: dict[str, Document] = {}
        self._entries: dict[str, Entry] = {}
        cache = Cache(root, config.encoding, *self._templates)
        self._known = {path: cache.entries.get(path) for path in paths if path not in failures}
        due = [path for path, entry in self._known.items() if not self._holds(path, entry)]
        read = dict(zip(due, spread(self._entry_or_cause, due, Entry | str), strict=True))
        for path, entry in (self._known | read).items():
            if isinstance(entry, Entry):
                self._entries[path] = entry
            elif entry:
                self.failures[path] = entry
        cache.update(self._entries)
        self.summaries = {path: entry.summary for path, entry in self._entries.items()}
        self.roles = {path: entry.role for path, entry in self._entries.items()}

    def document(self, path: str) -> Document:
        if path in self.failures:
            raise FileError(path, self.failures[path])
        if path not in self._documents:
            text = self._text(path)
            if not (entry := self._entry_with(path, text)):
                return Document(path, text)
            self._documents[path] = Document(path, text, _PARSE.decode(entry.parse))
        return self._documents[path]

    def summary_of(self, document: Document) -> Summary:
        path = document.path
        entry = (
            self._entries[path]
            if self._documents.get(path) is document
            else self._entry_with(path, document.text)
        )
        return entry.summary if entry else summarise(document)

    def _entry_with(self, path: str, text: str) -> Entry | None:
        entry = self._entries.get(path)
        return entry if entry and entry.checksum == digest(text) else None

    def _text(self, path: str) -> str:
        place = f"{self._root}/{path}" if path in self._known else inside(self._root, path)
        return read_text(place, path, self._encoding)

    def _status(self, path: str) -> os.stat_result:
        return os.stat(f"{self._root}/{path}")  # noqa: PTH116 (a Path costs more than the call)

    def _holds(self, path: str, entry: Entry | None) -> bool:
        try:
            return entry is not None and entry.settled and entry.stamp == _stamp(self._status(path))
        except OSError:
            return False

    def _entry_or_cause(self, path: str) -> Entry | str:
        try:
            return self._entry(path, self._known[path])
        except FileError as error:
            return error.cause

    def _entry(self, path: str, known: Entry | None) -> Entry:
        with named_errors(path, "read"):
            status = self._status(path)
        stamp = _stamp(status)
        settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _TICK_NS
        text = self._text(path)
        checksum = digest(text)
        if known and known.stamp == stamp and known.checksum == checksum:
            return msgspec.structs.replace(known, settled=True) if settled else known
        # A template's front matter is often no YAML until its blanks are filled.
        document = Document(path, text, lenient=path in self._templates or is_named_template(path))
        summary = summarise(document)
        if path in self._wanted:
            document.release()
            self._documents[path] = document
        parse = msgspec.Raw(msgspec.msgpack.encode(document.parse))
        return Entry(stamp, settled, checksum, role_of(path, summary), summary, parse)


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"

"""The folder .tehon/grades/: one file a document, found again after the document has moved."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tehon.corpus.corpus import Corpus
from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.files import (
    MAX_BYTES,
    STATE_FOLDER,
    composed,
    inside,
    named_errors,
    read_text,
    scratch_folder,
    write_bytes,
)
from tehon.grades.grade import Grade, Judgement
from tehon.records.record import Record, decode_record, encode_record, file_stem, next_record, title_of

GRADES = f"{STATE_FOLDER}/grades"


class Store:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._records: dict[str, Record] = {}

    def get(self, document: Document) -> Record | None:
        file = self._file_of(document) if self.files else None
        return self.read(file) if file else None

    def put(self, document: Document, grade: Grade, judgement: Judgement) -> Record:
        """Store the grade. The record returned is what the file then holds."""
        from filelock import FileLock

        lock = FileLock(scratch_folder(self._corpus.root, "locks") / "grades")
        with named_errors(GRADES, "written"), lock:
            # Another run may have stored it since this one looked.
            for file in self._own_files(document):
                self._records.pop(file, None)
                if self._path(file).exists():
                    self.files.add(file)
                else:
                    self.files.discard(file)
            current = self._file_of(document)
            old = self.read(current) if current else None
            record = next_record(old, document, grade, judgement)
            free = (file for file in self._own_files(document) if file == current or file not in self.files)
            if (file := next(free, "")) == "":
                other = self.read(self._own_files(document)[-1]).path
                raise FileError(document.path, f"would replace the record of {other}. Rename one of the two.")
            if record != old or file != current:
                if len(data := encode_record(record)) > MAX_BYTES:  # It could never be read again.
                    raise FileError(document.path, "has too many findings to store. Grade it with --fresh.")
                write_bytes(self._path(file), data, f"{GRADES}/{file}")
                self.files.add(file)
                self._records[file] = record
            if current and current != file:
                self._path(current).unlink(missing_ok=True)
                self.files.discard(current)
        return record

    @cached_property
    def files(self) -> set[str]:
        return {path.name for path in inside(self._corpus.root, GRADES).glob("*.json")}

    def read(self, file: str) -> Record:
        if file not in self._records:
            name = f"{GRADES}/{file}"
            self._records[file] = decode_record(read_text(self._path(file), name), name)
        return self._records[file]

    @cached_property
    def strays(self) -> list[str]:
        """Files that are named after no document: it was moved, renamed or deleted."""
        names = {name for path in self._corpus.paths for name in self._names(path)}
        return sorted(self.files - {f"{file_stem(name)}.json" for name in names})

    @cached_property
    def _strays_by_trait(self) -> dict[tuple[str, str], list[str]]:
        index: dict[tuple[str, str], list[str]] = {}
        for file in self.strays:
            with suppress(FileError):  # `validate` names it, and no document's record goes there.
                record = self.read(file)
                traits = {"path": composed(record.path)}
                if not self.is_out_of_sight(record):
                    traits["text"] = record.judgement.conditions.text_hash
                    traits["title"] = "" if self._corpus.listed(record.path) else record.title
                for trait in traits.items():
                    index.setdefault(trait, []).append(file)
        return index

    def _path(self, file: str) -> Path:
        return inside(self._corpus.root, f"{GRADES}/{file}")

    def _own_files(self, document: Document) -> list[str]:
        """By its id. By its path where it has none, or shares it with a document that was graded first."""
        return [f"{file_stem(name)}.json" for name in dict.fromkeys((document.name, document.path))]

    def _file_of(self, document: Document) -> str | None:
        for file in self._own_files(document):
            if file in self.files and not self._is_anothers(self.read(file), document):
                return file
        if not self._strays_by_trait:
            return None
        title = title_of(document)
        for trait in (
            ("path", composed(document.path)),
            ("text", document.text_hash),
            ("title", title or "\0"),
        ):
            files = [file for file in self._strays_by_trait.get(trait, ()) if file in self.files]
            if len(files) == 1:
                return files[0]
        return None

    def _is_anothers(self, record: Record, document: Document) -> bool:
        listed = self._corpus.listed(record.path)
        if document.path in (record.path, listed):
            return False
        return record.document in self._names(listed) if listed else self.is_out_of_sight(record)

    def is_out_of_sight(self, record: Record) -> bool:
        """Its document is excluded or unreadable, but still there, so no other may take the record over."""
        if not self._corpus.listed(record.path):
            with suppress(FileError, OSError, ValueError):
                place = inside(self._corpus.root, record.path)
                # A link left at the old path may lead to where the document has moved.
                moved = self._corpus.listed(place.relative_to(self._corpus.root).as_posix())
                return place.is_file() and not moved
        return False

    def _names(self, path: str) -> tuple[str, str]:
        return path, self._corpus.summaries[path].id

"""The stored form of one document's grade."""

import re
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.files import composed, digest
from tehon.grades.grade import Grade, Judgement, Verdict
from tehon.grades.history import Entry

VERSION = 1
LONGEST_HISTORY = 20


class Record(Struct, frozen=True, kw_only=True):
    """`verdict` and `score` are as they were that day. `history` holds the scores before, oldest first."""

    version: int = VERSION
    document: str
    path: str
    title: str = ""
    verdict: Verdict
    score: int | None
    judgement: Judgement
    history: tuple[Entry, ...] = ()

    @property
    def entries(self) -> tuple[Entry, ...]:
        graded_at, conditions = self.judgement.graded_at, self.judgement.conditions
        latest = Entry(graded_at=graded_at, verdict=self.verdict, score=self.score, conditions=conditions)
        return (*self.history, latest)


class _Versioned(Struct):
    version: int


def file_stem(name: str) -> str:
    """Readable, the same on every system, and different for every id or path."""
    name = composed(name)
    words = re.sub(r"[^a-z0-9]+", "-", PurePosixPath(name).name.lower().removesuffix(".md"))
    return f"{words[:60].strip('-') or 'document'}-{digest(name)[:10]}"


def title_of(document: Document) -> str:
    return document.field("title") or next((it.title for it in document.sections[:1] if it.level == 1), "")


def encode_record(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"


def decode_record(text: str, name: str) -> Record:
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
        if version > VERSION:
            raise FileError(name, f"has the newer format {version}, and is left alone. Upgrade tehon.")
        return msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = f"is damaged ({error}), and is left alone. Restore it from git, or delete it."
        raise FileError(name, cause) from error


def next_record(old: Record | None, document: Document, grade: Grade, judgement: Judgement) -> Record:
    """The same grade again keeps its time, and an incomplete one never replaces a complete one."""
    if old and old.score is not None and grade.score is None:
        return old
    new = Record(
        document=document.name,
        path=document.path,
        title=title_of(document),
        verdict=grade.verdict,
        score=grade.score,
        judgement=judgement,
    )
    if old is None:
        return new
    if _essence(old) == _essence(new):
        return replace(old, document=new.document, path=new.path)
    kept = [entry for entry in old.entries if entry.score is not None]
    return replace(new, history=tuple(kept[1 - LONGEST_HISTORY :]))


def _essence(record: Record) -> tuple[object, ...]:
    """Without the time, and without line numbers, which an inline grade shifts."""
    findings = tuple(replace(finding, line=0) for finding in record.judgement.findings)
    return record.verdict, record.score, replace(record.judgement, graded_at="", findings=findings)

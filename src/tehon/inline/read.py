"""Reading an inline grade, tehon's or SpecDojo's."""

from collections.abc import Iterator

from msgspec import field

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.inline.placement import Spots
from tehon.specdojo.comments import StoredFinding, finding_comments
from tehon.specdojo.hashes import inline_hashes
from tehon.specdojo.lines import file_line
from tehon.specdojo.record import TEXT_HASH_NOTE
from tehon.specdojo.stored import Record, Stored, as_stored, miscounts
from tehon.structured import convert


class _Inline(Record, frozen=True, kw_only=True):
    findings: dict[str, int] = field(default_factory=dict)


def read_inline(document: Document, target: str | None = None) -> Stored | None:
    """With `target`, a grade made for the other one is a problem."""
    if document.front.grade is None:
        return None
    try:
        record = convert(document.front.grade, _Inline, document.path)
    except FileError as error:
        cause = error.cause.removesuffix(" Mend it there.")
        raise FileError(
            document.path, f"the inline grade is damaged: {cause} Remove it with `tehon strip`."
        ) from error
    noted = f"{record.content_hash}{TEXT_HASH_NOTE}{document.text_hash}"
    current = (
        record.content_hash == document.text_hash
        or any(line.endswith(noted) for line in document.lines[: document.front.end])
        or record.content_hash in inline_hashes(document)
    )
    comments = finding_comments(document)
    problems = list(miscounts(record.findings, comments.values(), "the finding comments"))
    if target and record.target and record.target != target:
        problems.append(f"it was graded as a {record.target}, but is a {target}. Grade it again.")
    return as_stored(document, record, _located(document, comments), current=current, problems=problems)


def _located(document: Document, comments: dict[int, StoredFinding]) -> Iterator[tuple[int, StoredFinding]]:
    """Edits move lines, but a comment travels with its block: `line=` holds only while it points there."""
    spots = Spots(document)
    for number, comment in comments.items():
        line = document.text_line(file_line(document, comment.line))
        yield line if comment.line and spots.above(line) == spots.above(number) else number, comment

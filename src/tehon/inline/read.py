"""Reading an inline grade, tehon's or SpecDojo's."""

from bisect import bisect_right

from msgspec import field

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.specdojo.comments import finding_comments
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
    blocks = [(block.line, block.end) for block in document.body.blocks if block.kind != "comment"]
    ends = [end for _, end in blocks]
    unmoved = current and record.content_hash in inline_hashes(document)
    located = []
    for number, comment in comments.items():
        line = file_line(document, comment.line)
        # Edits and formatters move lines, but a comment travels with the block below it.
        below = bisect_right(ends, number)
        if below < len(blocks):
            first, last = max(blocks[below][0], number), _last_of_run(blocks, below)
            line = line if comment.line and (unmoved or first <= line <= last) else first
        elif not (comment.line and unmoved):
            line = number
        located.append((line, comment))
    return as_stored(document, record, located, current=current, problems=problems)


def _last_of_run(blocks: list[tuple[int, int]], index: int) -> int:
    """The last line of the blocks that follow on from one with no blank line between."""
    while index + 1 < len(blocks) and blocks[index + 1][0] == blocks[index][1] + 1:
        index += 1
    return blocks[index][1]

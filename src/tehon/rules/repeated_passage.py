"""A paragraph or list item stands twice in one document."""

from collections.abc import Iterator

from tehon.documents.passages import Passage
from tehon.rules.subject import Defect, Subject

# Shorter ones are labels and stock phrases, which parallel sections rightly repeat.
_SMALLEST = {"en": 80, "ja": 40}


def repeated_passage(subject: Subject) -> Iterator[Defect]:
    document = subject.document
    if subject.role in ("template", "housekeeping") or len(subject.first_lines) == len(document.passages):
        return
    smallest = _SMALLEST[document.language]
    copies: dict[int, list[Passage]] = {}
    for passage in document.passages:
        enough = {"paragraph": smallest, "quote": smallest, "list": 2 * smallest}.get(passage.kind)
        if enough and passage.size >= enough and subject.first_lines[passage.mark] != passage.line:
            copies.setdefault(passage.mark, []).append(passage)
    padded = 3 * sum(passage.size for found in copies.values() for passage in found) >= document.size
    for index, (mark, found) in enumerate(copies.items()):
        values: dict[str, object] = {"first": subject.first_lines[mark], "count": len(found) + 1}
        yield Defect(
            "repeated_passage",
            "major" if padded and not index else "minor",
            found[0].line,
            f"{mark:x}",
            values,
        )

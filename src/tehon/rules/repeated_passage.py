"""A paragraph or list item stands twice in one document."""

from collections.abc import Iterator

from tehon.rules.subject import Defect, Subject

# Shorter ones are labels and stock phrases, which parallel sections rightly repeat.
_SMALLEST = {"en": 80, "ja": 40}


def repeated_passage(subject: Subject) -> Iterator[Defect]:
    if subject.role in ("template", "housekeeping") or not subject.copies:
        return
    smallest = _SMALLEST[subject.document.language]
    enough = {"paragraph": smallest, "quote": smallest, "list": 2 * smallest}
    repeats = [c for c in subject.copies.values() if c[0].kind in enough and c[0].size >= enough[c[0].kind]]
    # Where a third of the document is repetition, the first finding says so by its severity.
    padded = 3 * sum(copies[0].size * (len(copies) - 1) for copies in repeats) >= subject.document.size
    for first, second, *more in repeats:
        values: dict[str, object] = {"first": first.line, "count": 2 + len(more)}
        yield Defect(
            "repeated_passage", "major" if padded else "minor", second.line, f"{first.mark:x}", values
        )
        padded = False

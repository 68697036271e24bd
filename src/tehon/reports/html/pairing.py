"""Which section of a reference goes beside which section of a document."""

from collections import defaultdict
from collections.abc import Sequence

from tehon.documents.sections import Section

# Positions in the document's sections and in the reference's. None where one has no such section.
Pair = tuple[int | None, int | None]


def pair_sections(ours: Sequence[Section], theirs: Sequence[Section]) -> list[Pair]:
    """In the document's order. What only the reference has follows the section that it follows there."""
    free = defaultdict(list)
    for position in reversed(range(len(ours))):
        free[ours[position].key].append(position)
    partners: dict[int, int] = {}
    lacking: dict[int | None, list[Pair]] = defaultdict(list)
    last = None
    for position, section in enumerate(theirs):
        if free[section.key]:
            last = free[section.key].pop()
            partners[last] = position
        else:
            lacking[last].append((None, position))
    pairs = lacking[None]
    for position in range(len(ours)):
        pairs += [(position, partners.get(position)), *lacking[position]]
    return pairs

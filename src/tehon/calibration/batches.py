"""Grouping a folder's plans, so that no context that answers a group meets a document twice."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct


class Handout(Struct, frozen=True):
    """The files of one plan. No other plan of its batch may hold its `private` documents in any role."""

    files: tuple[str, ...]
    arm: str
    private: frozenset[str]
    shown: frozenset[str]


@dataclass
class _Batch:
    arm: str
    files: list[str] = field(default_factory=list)
    private: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)

    def takes(self, handout: Handout) -> bool:
        # Arms stay apart: whoever has read a reference can no longer answer as if there were none.
        clash = handout.private & self.seen or handout.shown & self.private
        return handout.arm == self.arm and not clash


def group(handouts: Iterable[Handout]) -> list[list[str]]:
    """Originals and copies are treated alike, in the order of their hashed names: a place tells nothing."""
    batches: list[_Batch] = []
    for handout in sorted(handouts, key=lambda it: (it.arm, it.files)):
        batch = min((it for it in batches if it.takes(handout)), key=lambda it: len(it.files), default=None)
        if batch is None:
            batch = _Batch(handout.arm)
            batches.append(batch)
        batch.files += handout.files
        batch.private |= handout.private
        batch.seen |= handout.private | handout.shown
    return [batch.files for batch in batches]

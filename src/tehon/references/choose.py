"""Pinning a reference, or drawing one for each document."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Literal

from tehon.corpus.corpus import Corpus
from tehon.corpus.spelling import Spelling
from tehon.documents.document import Document
from tehon.errors import UsageError, as_usage_error
from tehon.files import as_saved
from tehon.grades.grade import ReferenceView
from tehon.structured import suggestion
from tehon.wording import first_and_more


@dataclass(frozen=True, kw_only=True)
class References:
    """Which good document a target is compared with: the one `pinned` by path or id, or a `random` one.

    A draw is new on each run, unless a `seed` fixes it or `rng` supplies the randomness.
    """

    pinned: str | Path | None = None
    random: bool = False
    seed: int | None = None
    rng: Random | None = None
    pool: Literal["good", "verified"] = "good"
    view: ReferenceView | None = None

    def __post_init__(self) -> None:
        if self.pinned is not None and self.random:
            raise UsageError("--reference and --random-reference exclude each other. Give one of them.")
        if self.pool == "verified" and not self.random:
            raise UsageError("--reference-pool narrows a draw. Add --random-reference.")

    def new_seed(self) -> int:
        return (self.rng or Random()).getrandbits(63) if self.seed is None else self.seed


def resolve_reference(corpus: Corpus, reference: str | Path) -> Document:
    """By its path from the working folder or the root, or by its id."""
    # Unlike Path.is_file, this takes a text too long to be a file name.
    tried = map(as_saved, (Path(reference), corpus.root / reference))
    places = [place.resolve() for place in filter(os.path.isfile, tried)]
    within = [place for place in places if place.is_relative_to(corpus.root)]
    path = Spelling(corpus.root).of(within[0]) if within else corpus.find(str(reference))
    if path is None and places:
        raise UsageError(f"--reference {reference} is outside the root {corpus.root}. Widen --root.")
    if path is None:
        hint = suggestion(str(reference), map(corpus.name_of, corpus.paths))
        raise UsageError(f"--reference {reference} is no document's path or id.{hint or ' Check it.'}")
    with as_usage_error("--reference "):
        return corpus.document(path)


class Chooser:
    """`eligible` says whether a good document may be drawn."""

    def __init__(
        self, corpus: Corpus, options: References, seed: int, eligible: Callable[[str], bool]
    ) -> None:
        self._corpus = corpus
        self._options = options
        self._seed = seed
        self._eligible = eligible
        self.pinned = None if options.pinned is None else resolve_reference(corpus, options.pinned)
        self._without: dict[str, list[str]] = {}

    def require_a_fit(self, paths: Sequence[str]) -> None:
        if self.pinned and paths and all(self._misfit(self.pinned, path) for path in paths):
            raise UsageError(
                f"--reference {self.pinned.path} ({self._corpus.kind_of(self.pinned.path).name}) fits none "
                "of these documents. Pin another document of their kind."
            )

    def one(self, path: str) -> Document | None:
        return next(iter(self.choose(path, 1)), None)

    def choose(self, path: str, count: int) -> list[Document]:
        """Up to `count` different references for one document."""
        if self.pinned:
            return self._pin(self.pinned, path)
        if not self._options.random:
            return []
        drawn = [self._corpus.document(peer) for peer in islice(self._draw(path), count)]
        if not drawn:
            wanted = (
                "that a trusted judge has passed" if self._options.pool == "verified" else "free of majors"
            )
            self._warn(path, f"no reference, as its kind has no other good document {wanted}")
        return drawn

    @property
    def warnings(self) -> list[str]:
        return [f"{first_and_more(paths)}: {reason}." for reason, paths in self._without.items()]

    def _warn(self, path: str, reason: str) -> None:
        self._without.setdefault(reason, []).append(path)

    def _misfit(self, pinned: Document, path: str) -> str:
        if path == pinned.path:
            return "no reference, as it is the reference"
        ours, theirs = self._corpus.kind_of(path), self._corpus.kind_of(pinned.path)
        if ours != theirs and ours.declared and theirs.declared:
            return f"no reference, as {pinned.path} is of another kind ({theirs.name})"
        return ""

    def _pin(self, pinned: Document, path: str) -> list[Document]:
        if reason := self._misfit(pinned, path):
            self._warn(path, reason)
            return []
        if self._corpus.kind_of(path) != self._corpus.kind_of(pinned.path):
            self._warn(path, f"compared with {pinned.path}, which seems to be of another kind")
        return [pinned]

    def _draw(self, path: str) -> Iterator[str]:
        """A shuffle, done only as far as it is read.

        Each document has its own generator, so its draw is the same in a shard as in a whole run.
        """
        peers = list(self._corpus.good_peers(path))
        rng = Random(f"{self._seed} {path}")
        while peers:
            index = rng.randrange(len(peers))
            peers[index], peers[-1] = peers[-1], peers[index]
            if self._eligible(peer := peers.pop()):
                yield peer

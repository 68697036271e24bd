"""Which passages stand in more than one document. Linear in the size of the corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import chain

from msgspec import Struct

from tehon.corpus.roles import own_name
from tehon.corpus.summary import Summary


class Shared(Struct, frozen=True):
    """How many other documents have a passage, how many of those are good, and one of them."""

    others: int
    good: int
    example: str


class Sharing:
    """Files of one name are versions or translations of one document, and count as one."""

    def __init__(self, summaries: Mapping[str, Summary], is_good: Callable[[str], bool]) -> None:
        self._summaries = summaries
        self._is_good = is_good
        self._counts = Counter(chain.from_iterable(summary.marks for summary in summaries.values()))
        self._holders: dict[int, tuple[dict[str, str], set[str]]] = {}

    def of(self, path: str, marks: list[int]) -> dict[int, Shared]:
        """Those of `marks` that a document other than `path` has."""
        original = self._summaries[path].marks if path in self._summaries else []
        on_disk = set(original)
        name = own_name(path)
        found = {}
        for mark in filter(self._repeated.__contains__, marks) if marks is original else marks:
            if self._counts.get(mark, 0) > (mark in on_disk):
                holders, good = self._holding(mark)
                if example := next((holder for other, holder in holders.items() if other != name), ""):
                    found[mark] = Shared(
                        len(holders) - (name in holders), len(good) - (name in good), example
                    )
        return found

    def _holding(self, mark: int) -> tuple[dict[str, str], set[str]]:
        """The paths by name of those that have the passage, and the names of the good ones."""
        if mark not in self._holders:
            paths = self._repeated[mark] if self._counts[mark] > 1 else [self._sole[mark]]
            good = {own_name(holder) for holder in paths if self._is_good(holder)}
            self._holders[mark] = {own_name(holder): holder for holder in paths}, good
        return self._holders[mark]

    @cached_property
    def _repeated(self) -> dict[int, list[str]]:
        repeated = {mark for mark, count in self._counts.items() if count > 1}
        paths = defaultdict(list)
        for path, summary in self._summaries.items():
            for mark in repeated.intersection(summary.marks):
                paths[mark].append(path)
        return paths

    @cached_property
    def _sole(self) -> dict[int, str]:
        """Needed only for an edited copy, which may have taken text from any document."""
        return {mark: path for path, summary in self._summaries.items() for mark in summary.marks}

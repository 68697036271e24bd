"""Which passages stand in more than one document. Linear in the size of the corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import chain

from msgspec import Struct

from tehon.corpus.roles import own_name
from tehon.corpus.summary import Summary

# For so many documents, going through all others each time is quicker than building an index.
_A_FEW = 6


class Shared(Struct, frozen=True):
    """How many other documents have a passage, how many of those are good, and one of them."""

    others: int
    good: int
    example: str


class Sharing:
    """Files of one name are versions or translations of one document, and count as one."""

    def __init__(
        self, summaries: Mapping[str, Summary], is_good: Callable[[str], bool], expected: int
    ) -> None:
        """`expected` is about how many documents will be asked about."""
        self._summaries = summaries
        self._is_good = is_good
        self._searches_left = _A_FEW if expected <= _A_FEW else 0
        self._holders: dict[int, tuple[dict[str, str], set[str]]] = {}

    def of(self, path: str, marks: list[int]) -> dict[int, Shared]:
        """Those of `marks` that a document other than `path` has."""
        name = own_name(path)
        found = {}
        for mark, paths in self._paths_with(path, marks).items():
            holders, good = self._holding(mark, paths)
            if example := next((holder for other, holder in holders.items() if other != name), ""):
                found[mark] = Shared(len(holders) - (name in holders), len(good) - (name in good), example)
        return found

    def _paths_with(self, path: str, marks: list[int]) -> dict[int, list[str]]:
        if self._searches_left:
            self._searches_left -= 1
            return self._search(set(marks))
        paths = {mark: self._repeated[mark] for mark in filter(self._repeated.__contains__, marks)}
        if path in self._summaries and marks is self._summaries[path].marks:
            return paths
        return {mark: [self._sole[mark]] for mark in marks if mark in self._sole} | paths

    def _holding(self, mark: int, paths: list[str]) -> tuple[dict[str, str], set[str]]:
        """The paths by name of those that have the passage, and the names of the good ones."""
        if mark not in self._holders:
            good = {own_name(holder) for holder in paths if self._is_good(holder)}
            self._holders[mark] = {own_name(holder): holder for holder in paths}, good
        return self._holders[mark]

    def _search(self, marks: set[int]) -> dict[int, list[str]]:
        paths = defaultdict(list)
        for path, summary in self._summaries.items():
            for mark in marks.intersection(summary.marks):
                paths[mark].append(path)
        return paths

    @cached_property
    def _repeated(self) -> dict[int, list[str]]:
        counts = Counter(chain.from_iterable(summary.marks for summary in self._summaries.values()))
        return self._search({mark for mark, count in counts.items() if count > 1})

    @cached_property
    def _sole(self) -> dict[int, str]:
        """Needed only for an edited copy, which may have taken text from any document."""
        return {mark: path for path, summary in self._summaries.items() for mark in summary.marks}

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

    others: int = 0
    good: int = 0
    example: str = ""


_UNSHARED = Shared()


class Sharing:
    """Files of one name are versions or translations of one document, and count as one."""

    def __init__(self, summaries: Mapping[str, Summary], is_good: Callable[[str], bool]) -> None:
        self._summaries = summaries
        self._is_good = is_good
        self._counts = Counter(chain.from_iterable(summary.marks for summary in summaries.values()))
        self._own: tuple[str, frozenset[int]] = ("", frozenset())
        self._holders: dict[int, tuple[dict[str, str], set[str]]] = {}

    def of(self, mark: int, path: str) -> Shared:
        count = self._counts.get(mark, 0)
        if count == 0 or (count == 1 and mark in self._marks_on_disk(path)):
            return _UNSHARED
        if mark not in self._holders:
            paths = self._repeated[mark] if count > 1 else [self._sole[mark]]
            good = {own_name(holder) for holder in paths if self._is_good(holder)}
            self._holders[mark] = {own_name(holder): holder for holder in paths}, good
        holders, good = self._holders[mark]
        name = own_name(path)
        example = next((holder for other, holder in holders.items() if other != name), "")
        return Shared(len(holders) - (name in holders), len(good) - (name in good), example)

    def _marks_on_disk(self, path: str) -> frozenset[int]:
        own = self._own
        if own[0] != path:
            own = self._own = path, frozenset(self._summaries[path].marks if path in self._summaries else ())
        return own[1]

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

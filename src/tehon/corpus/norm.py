"""The norm: what nearly all good documents of a kind share, learned with the target left out.

A set of good documents is an integer with a bit for each, in order of age. Leaving one out, or
counting among the target's contemporaries, then costs the same however large the kind is.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from tehon.corpus.roles import serial
from tehon.corpus.summary import Summary
from tehon.corpus.templates import Outline, StatedSection
from tehon.documents.sections import bare_title

# Below this many good documents, what they share may be chance.
FEWEST_GOOD = 5
NEARLY_ALL = 0.95
MOST = 0.8
# How many good documents on each side of the target, by age, count as its contemporaries.
_REACH = 10


class Sizes(Struct, frozen=True):
    """The median, and the size that nine in ten reach. 0 where too few are known."""

    typical: int = 0
    low: int = 0


class SectionNorm(Struct, frozen=True):
    """`count` of `among` good documents have the section. A `usual` one is missed less than an `expected`."""

    key: str
    title: str
    count: int
    among: int
    typical_size: int
    low_size: int
    expected: bool
    usual: bool
    # The template or rulebook that requires it.
    stated_by: str | None = None


class Norm(Struct, frozen=True):
    good: int
    sections: tuple[SectionNorm, ...] = ()
    size: Sizes = Sizes()
    # Front matter keys that nearly all have, with their counts.
    keys: dict[str, int] = {}


class Standard:
    """The good documents of one kind, tallied once."""

    def __init__(self, good: Sequence[str], summaries: Mapping[str, Summary]) -> None:
        self._dated = sum(bool(summaries[path].date) for path in good) >= MOST * len(good)
        self._ordered = self._dated or all(serial(path) is not None for path in good)
        paths = sorted(good, key=lambda path: self._age(path, summaries[path]))
        self._ages = [self._age(path, summaries[path]) for path in paths]
        self._summaries = {path: summaries[path] for path in paths}
        self._bits = {path: 1 << index for index, path in enumerate(paths)}
        self._sizes = sorted(summaries[path].size for path in paths)
        self._keys: dict[str, int] = defaultdict(int)
        uses = defaultdict(list)
        for path in paths:
            for key in summaries[path].keys:
                self._keys[key] |= self._bits[path]
            for place, section in enumerate(summaries[path].sections):
                uses[section.key].append((path, section, place / len(summaries[path].sections)))
        shared = {key: found for key, found in uses.items() if len(found) > 1 or len(paths) < 3}
        self._having = {key: sum(self._bits[path] for path, _, _ in found) for key, found in shared.items()}
        common = [key for key, found in shared.items() if len(found) >= min(len(paths) / 5, _REACH)]
        self._common = sorted(common, key=lambda key: sum(use[2] for use in uses[key]) / len(uses[key]))
        self._titles = {key: _commonest([bare_title(use[1].title) for use in uses[key]]) for key in common}
        self._section_sizes = {key: sorted(use[1].size for use in uses[key] if use[1].size) for key in common}

    def _age(self, path: str, summary: Summary) -> tuple[str, int, str]:
        number = serial(path)
        return (summary.date or "9") if self._dated else "", 10**18 if number is None else number, path

    def norm(self, path: str, target: Summary, stated: Outline | None, frozen: bool) -> Norm:
        """A `frozen` document was accepted as it stands, perhaps under an earlier template."""
        peers = (1 << len(self._bits)) - 1 - self._bits.get(path, 0)
        original = self._summaries.get(path)
        own_sizes = {section.key: section.size for section in original.sections} if original else {}
        generation = self._generation(target, peers)
        near = self._contemporaries(path, target, generation)
        said = {section.key: section for section in stated.sections} if stated else {}
        if stated and generation != peers and not any(self._having.get(key, 0) & generation for key in said):
            said = {}
        sections = []
        for key in dict.fromkeys([*said, *self._common]):
            having = self._having.get(key, 0)
            pools = [((having & pool).bit_count(), pool.bit_count()) for pool in (peers, generation, near)]
            expected, usual, (count, among) = _weigh(pools, said.get(key), stated, frozen)
            if expected or usual or key in said or pools[1][0] * 2 > pools[1][1]:
                sizes = _sizes_without(self._section_sizes.get(key, []), own_sizes.get(key))
                title = bare_title(said[key].title) if key in said else self._titles[key]
                source = stated.source if stated and key in said and said[key].required else None
                sections.append(
                    SectionNorm(key, title, count, among, sizes.typical, sizes.low, expected, usual, source)
                )
        good = peers.bit_count()
        counts = {key: (having & peers).bit_count() for key, having in self._keys.items()}
        keys = {key: count for key, count in counts.items() if _share(count, good) >= NEARLY_ALL}
        return Norm(good, tuple(sections), _sizes_without(self._sizes, original and original.size), keys)

    def _generation(self, target: Summary, peers: int) -> int:
        """The peers, less those that follow another outline than the target's.

        Two outlines are at work where two headings that the target lacks are never found together
        with two that it has.
        """
        own = {section.key: self._having.get(section.key, 0) & peers for section in target.sections}
        markers = [having for having in own.values() if having.bit_count() >= 2]
        foreign = []
        for key in self._common:
            having = self._having[key] & peers
            if key not in own and having.bit_count() >= max(2, peers.bit_count() / 5):
                rivals = [marker for marker in markers if not marker & having]
                if len(rivals) >= 2:
                    foreign.append(having)
        for having in foreign if len(foreign) >= 2 else ():
            peers &= ~having
        return peers

    def _contemporaries(self, path: str, target: Summary, peers: int) -> int:
        if not self._ordered:
            return peers
        place = bisect_left(self._ages, self._age(path, target))
        start = max(place - _REACH, 0)
        end = place + _REACH + (path in self._bits)
        return peers & ((1 << end) - (1 << start))


def _share(count: int, among: int) -> float:
    return count / among if among >= FEWEST_GOOD else 0.0


def _weigh(
    pools: list[tuple[int, int]], said: StatedSection | None, stated: Outline | None, frozen: bool
) -> tuple[bool, bool, tuple[int, int]]:
    """Whether a section is expected, whether it is usual, and the count that shows it."""
    everyone, generation, near = pools
    wide = max(everyone, generation, key=lambda pool: _share(*pool))
    share, share_near = _share(*wide), _share(*near)
    if said and said.optional:
        return False, False, wide
    if said and said.required and stated:
        if stated.by_rulebook or generation[1] < FEWEST_GOOD:
            return stated.by_rulebook or not frozen, True, wide
        evidence = near if share_near > share else wide
        if frozen:
            return share >= NEARLY_ALL and share_near >= MOST, max(share, share_near) >= 0.5, evidence
        return max(share, share_near) >= MOST, max(share, share_near) >= 1 / 3, evidence
    count, among = wide
    # One lapse among the good documents does not excuse the next.
    nearly_all = share >= NEARLY_ALL or (share >= MOST and among - count == 1 and not frozen)
    if share < MOST and share_near == 1 and near[1] >= _REACH:
        return False, True, near
    return nearly_all and (near[1] < FEWEST_GOOD or share_near >= MOST), share >= MOST, wide


def _sizes_without(sizes: list[int], own: int | None) -> Sizes:
    """Quantiles of sorted `sizes`, skipping the target's own."""
    skipped = bisect_left(sizes, own) if own else len(sizes)
    count = len(sizes) - (skipped < len(sizes))
    if count < FEWEST_GOOD - 1:
        return Sizes()
    # From the second smallest at least: one gutted section must not lower the bar.
    typical, low = (sizes[index + (index >= skipped)] for index in (count // 2, max(count // 10, 1)))
    return Sizes(typical, low)


def _commonest(titles: list[str]) -> str:
    return Counter(titles).most_common(1)[0][0]

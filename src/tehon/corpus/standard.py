"""Learning a norm from the good documents of a kind.

A set of good documents is an integer with a bit for each, in order of age. Leaving one out, or
counting among the target's contemporaries, then costs the same however large the kind is.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from tehon.corpus.expectation import FEWEST_GOOD, MOST, NEARLY_ALL, Standing, Tally, expectation
from tehon.corpus.norm import Norm, SectionNorm, Sizes
from tehon.corpus.roles import serial
from tehon.corpus.summary import Summary, has_gap
from tehon.corpus.templates import Outline
from tehon.documents.sections import bare_title

# A section with a placeholder and no more text than this is a note to its writer.
_A_NOTE = 100
# How many good documents on each side of the target, by age, count as its contemporaries.
_REACH = 10
# A norm holds no more headings than this, so that its cost does not grow with the kind.
_MOST_SECTIONS = 150


class _View(Struct, frozen=True):
    """All that a norm takes from its target. Drafts of one age have the same.

    `pools` are its peers, its generation and its contemporaries. A draft's `date` excuses nothing.
    """

    left_out: str | None
    pools: tuple[int, int, int]
    stated: Outline | None
    standing: Standing
    date: str


class Standard:
    """The good documents of one kind, tallied once."""

    def __init__(self, good: Sequence[str], summaries: Mapping[str, Summary]) -> None:
        good = _sound(good, summaries)
        self._norms: dict[_View, Norm] = {}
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
        common = [key for key, found in shared.items() if len(found) >= min(len(paths) / 5, FEWEST_GOOD)]
        common = sorted(common, key=lambda key: -len(uses[key]))[:_MOST_SECTIONS]
        self._common = sorted(common, key=lambda key: sum(use[2] for use in uses[key]) / len(uses[key]))
        self._titles = {key: _commonest([bare_title(use[1].title) for use in uses[key]]) for key in common}
        self._section_sizes: dict[str, list[int]] = {key: [] for key in common}
        for path in paths:
            for key, size in _written_sizes(summaries[path]).items():
                if key in self._section_sizes:
                    self._section_sizes[key].append(size)
        for sizes in self._section_sizes.values():
            sizes.sort()
        self._empty = {key: sum(self._bits[path] for path, s, _ in uses[key] if not s.size) for key in common}

    def _age(self, path: str, summary: Summary) -> tuple[str, int, str]:
        number = serial(path)
        # What has no date, or no number, comes last.
        date = (summary.date or "9") if self._dated else ""
        return date, (10**18 if number is None else number), path

    def norm(self, path: str, target: Summary, stated: Outline | None, standing: Standing) -> Norm:
        peers = (1 << len(self._bits)) - 1 - self._bits.get(path, 0)
        own = {section.key for section in target.sections}
        generation = self._generation(own, peers)
        view = _View(
            left_out=path if path in self._bits else None,
            pools=(peers, generation, self._contemporaries(path, target, generation)),
            stated=stated,
            standing=standing,
            date="" if standing == "draft" else target.date,
        )
        norm = self._norms.get(view) or self._learn(view)
        if not view.left_out:
            self._norms[view] = norm
        sections = (
            replace(it, besides=self._besides(target, self._having.get(it.key, 0) & peers, peers))
            if it.usual and it.key not in own
            else it
            for it in norm.sections
        )
        return replace(norm, sections=tuple(sections))

    def _learn(self, view: _View) -> Norm:
        (peers, generation, near), stated, standing = view.pools, view.stated, view.standing
        original = self._summaries[view.left_out] if view.left_out else None
        own_sizes = _written_sizes(original) if original else {}
        said = {section.key: section for section in stated.sections} if stated else {}
        if generation != peers and not any(self._having.get(key, 0) & generation for key in said):
            said = {}  # the template is that of the other generation
        binding = stated is not None and stated.by_rulebook
        pools = [(pool, pool.bit_count()) for pool in view.pools]
        near_size = near.bit_count()
        sections = []
        for key in said if binding else dict.fromkeys([*said, *self._common]):
            having = self._having.get(key, 0) & peers
            if key not in said and having.bit_count() * 2 <= near_size:
                continue
            tallies = [Tally((having & pool).bit_count(), size) for pool, size in pools]
            level, tally = expectation(tallies, said.get(key), binding, standing)
            if level == "expected" and not binding and self._predates(view.date, having):
                level = "usual"
            if level == "expected" and said and key not in said and tally.share < NEARLY_ALL:
                level = "usual"  # a custom of a few, which the template does not ask for
            if level or key in said or tally.have * 2 > tally.among:
                sizes = _sizes_without(self._section_sizes.get(key, []), own_sizes.get(key))
                sections.append(
                    SectionNorm(
                        key=key,
                        title=said[key].title if key in said else self._titles[key],
                        count=tally.have,
                        among=tally.among,
                        filled=1 - (self._empty.get(key, 0) & peers).bit_count() / max(having.bit_count(), 1),
                        typical_size=sizes.typical,
                        low_size=sizes.low,
                        expected=level == "expected",
                        usual=level is not None,
                        stated_by=stated.source if stated and key in said and said[key].required else None,
                    )
                )
        good = peers.bit_count()
        counts = {key: (having & peers).bit_count() for key, having in self._keys.items()}
        keys = {key: count for key, count in counts.items() if Tally(count, good).share >= NEARLY_ALL}
        return Norm(
            good, tuple(sections), _sizes_without(self._sizes, original.size if original else 0), keys
        )

    def _besides(self, target: Summary, having: int, peers: int) -> tuple[str, ...]:
        others = ((section.key, self._having.get(section.key, 0) & peers) for section in target.sections)
        return tuple(
            key for key, other in others if 2 * (other & having).bit_count() > max(other.bit_count(), 2)
        )

    def _predates(self, date: str, having: int) -> bool:
        """It was written more than a year before any good document that has the section."""
        if not (self._dated and date and having):
            return False
        oldest = self._ages[(having & -having).bit_length() - 1][0]
        return f"{int(date[:4]) + 1:04}{date[4:]}" < oldest

    def _generation(self, own: set[str], peers: int) -> int:
        """The peers, less those that follow another outline than the target's.

        Two outlines are at work where two headings that the target lacks are hardly ever found together
        with two that it has.
        """
        enough = max(2, peers.bit_count() / 5)
        lacking = [self._having[key] & peers for key in self._common if key not in own]
        lacking = [having for having in lacking if having.bit_count() >= enough]
        if len(lacking) < 2:
            return peers
        markers = [self._having[key] & peers for key in own if key in self._having]
        markers = [having for having in markers if having.bit_count() >= 2]
        foreign = [having for having in lacking if sum([_apart(it, having) for it in markers]) >= 2]
        if len(foreign) >= 2:
            for having in foreign:
                peers &= ~having
        return peers

    def _contemporaries(self, path: str, target: Summary, peers: int) -> int:
        if not self._ordered:
            return peers
        place = bisect_left(self._ages, self._age(path, target))
        start = max(place - _REACH, 0)
        end = place + _REACH + (path in self._bits)
        return peers & ((1 << end) - (1 << start))


def _apart(first: int, second: int) -> bool:
    """Hardly any document is in both sets."""
    return 20 * (first & second).bit_count() <= min(first.bit_count(), second.bit_count())


def _sound(good: Sequence[str], summaries: Mapping[str, Summary]) -> list[str]:
    """Without the husks, which would make every section look optional."""
    sizes = sorted(summaries[path].size for path in good)
    headings = sorted(len(summaries[path].sections) for path in good)
    return [
        path
        for path in good
        if summaries[path].size * 20 >= sizes[len(good) // 2]
        and (summaries[path].sections or headings[len(good) // 2] < 3)
    ]


def _written_sizes(summary: Summary) -> dict[str, int]:
    """The size of each section that is more than a placeholder."""
    return {
        section.key: section.size
        for section in summary.sections
        if section.size > _A_NOTE or (section.size and not has_gap(summary, section))
    }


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

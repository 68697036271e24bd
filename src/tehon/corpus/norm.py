"""The norm: what nearly all good documents of a kind share, learned with the target left out."""

from msgspec import Struct


class Sizes(Struct, frozen=True):
    """The median, and the size that nine in ten reach. 0 where too few are known."""

    typical: int = 0
    low: int = 0


class SectionNorm(Struct, frozen=True):
    """`count` of `among` good documents have it. To lack an `expected` one is major, a `usual` one minor."""

    key: str
    title: str
    count: int
    among: int
    # The share of all good documents with the heading that have text under it.
    filled: float
    typical_size: int
    low_size: int
    expected: bool
    usual: bool
    # The template or rulebook that requires it.
    stated_by: str | None = None
    # The target's headings that good documents have besides this one, so that they cannot stand in for it.
    besides: tuple[str, ...] = ()


class Norm(Struct, frozen=True):
    good: int
    sections: tuple[SectionNorm, ...] = ()
    size: Sizes = Sizes()
    # Front matter keys that nearly all have, with their counts.
    keys: dict[str, int] = {}

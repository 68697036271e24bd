"""How firmly a section is called for, from how many good documents have it and what a template says."""

from typing import Literal, NamedTuple

from tehon.corpus.templates import StatedSection

# Below this many good documents, what they share may be chance.
FEWEST_GOOD = 5
NEARLY_ALL = 0.95
MOST = 0.8
# So many documents in a row make a habit.
_A_RUN = 10
_A_FEW = 12

# A good document is "approved" by its status, or just "merged" where its kind has no statuses.
Standing = Literal["draft", "merged", "approved"]
Level = Literal["expected", "usual"] | None


class Tally(NamedTuple):
    have: int
    among: int

    @property
    def share(self) -> float:
        return self.have / self.among if self.among >= FEWEST_GOOD else 0.0


def expectation(
    tallies: list[Tally], said: StatedSection | None, binding: bool, standing: Standing
) -> tuple[Level, Tally]:
    """The level, and the tally that shows it.

    `tallies` are among all good documents, the target's generation and its contemporaries. What a
    rulebook says is `binding`; a template may have changed since a good document was written.
    """
    everyone, generation, near = tallies
    # A generation too small to speak for itself is held only to what it shares with the rest.
    small = generation.among < FEWEST_GOOD and generation.have == generation.among
    wide = everyone if small else generation
    best = near if near.share > wide.share else wide
    if said and said.optional:
        return None, wide
    required = said is not None and said.required
    if required and (binding or generation.among < FEWEST_GOOD):
        return ("expected" if binding or standing != "approved" else "usual"), wide
    habit = near.share == 1 and near.among >= _A_RUN
    if _nearly_all(wide, standing) and (near.among < FEWEST_GOOD or near.share >= MOST):
        return "expected", wide
    if habit and wide.share >= MOST and standing != "approved":
        return "expected", near
    # What was usual when the document was written counts for more than what is usual overall.
    then = near if near.among >= FEWEST_GOOD else wide
    if required and ((standing == "draft" and then.share >= MOST) or (standing == "merged" and habit)):
        return "expected", then
    if required and (then.share >= 0.5 or (standing == "draft" and best.share >= 0.25)):
        return "usual", best
    # One contemporary may already have followed the next outline.
    custom = near.among >= _A_RUN and near.among - near.have <= near.among // _A_RUN
    if custom:
        return "usual", best
    # Among a few documents, two or three lapses would hide what the rest agree on.
    most = MOST if wide.among > _A_FEW else 2 / 3
    return ("usual" if wide.share >= most else None), wide


def _nearly_all(tally: Tally, standing: Standing) -> bool:
    lapses = tally.among - tally.have
    if standing == "approved":
        return tally.share >= NEARLY_ALL and lapses <= max(1, tally.among // 50)
    # One lapse among the good documents does not excuse the next.
    return tally.share >= NEARLY_ALL or (tally.share >= MOST and lapses == 1)

"""Fitting the target, the related documents and the reference to one budget."""

from msgspec import Struct

from tehon.errors import NoRoom
from tehon.grades.grade import ReferenceView
from tehon.plans.digest import reference_digest
from tehon.plans.parts import Part, split_target
from tehon.plans.plan import Plan
from tehon.plans.text import compact, share_out, shorten, tokens

# For a judge that does not say, and for plan files.
DEFAULT_CONTEXT = 128_000
LARGEST_DIGEST = 1200
_SMALLEST_PART = 300
_SMALLEST_EXCERPT = 150


class Excerpt(Struct, frozen=True):
    path: str
    text: str
    shortened: bool


class Material(Struct, frozen=True):
    """The documents' text as it is sent. Each part goes with the same related documents and reference."""

    parts: tuple[Part, ...] = ()
    related: tuple[Excerpt, ...] = ()
    reference: str = ""
    view: ReferenceView | None = None


def fit(plan: Plan, budget: int, view: ReferenceView | None, *, numbered: bool) -> Material:
    """The target is never shortened: what does not fit of it goes into further parts."""
    reference, view = _reference(plan, budget, view)
    room = budget - tokens(reference)
    # Related documents get what the target leaves, within bounds: each further part repeats every question.
    spare = room - tokens(compact(plan.document.visible)) * 11 // 10
    related = _related(plan, max(min(spare, budget // 4), budget // 12))
    room -= sum(tokens(excerpt.text) + tokens(excerpt.path) + 30 for excerpt in related)
    if room < _SMALLEST_PART:
        step = "Use --reference-view digest, or give" if view == "full" else "Give"
        raise NoRoom(f"the judge's context leaves no room for the document. {step} it a larger context.")
    return Material(split_target(plan.document, room, numbered=numbered), related, reference, view)


def _reference(plan: Plan, budget: int, view: ReferenceView | None) -> tuple[str, ReferenceView | None]:
    if plan.reference is None:
        return "", None
    whole = compact(plan.reference.visible)
    if view == "full" or (view is None and tokens(whole) <= budget // 4):
        return whole, "full"
    return reference_digest(plan, plan.reference, min(budget // 6, LARGEST_DIGEST)), "digest"


def _related(plan: Plan, budget: int) -> tuple[Excerpt, ...]:
    sources = plan.related[: max(budget // _SMALLEST_EXCERPT, 1)]
    texts = [compact(source.lines) for source in sources]
    shares = share_out([tokens(text) for text in texts], budget)
    return tuple(
        Excerpt(source.path, shorten(text, share), tokens(text) > share)
        for source, text, share in zip(sources, texts, shares, strict=True)
    )

"""A plan as Markdown, for an agent that answers in markers."""

from collections.abc import Mapping
from typing import Any

from tehon.grades.grade import ReferenceView
from tehon.plans.material import Material, fit
from tehon.plans.parts import Part
from tehon.plans.plan import Plan
from tehon.plans.templates import macros
from tehon.plans.text import tokens
from tehon.wording import phrases

LONGEST_PLAN = 20_000
# In the order in which they give way.
_LISTS = ("earlier", "found", "related", "criteria", "viewpoints", "rubric")
_LONG_LIST = 2500


def _macros(plan: Plan, **values: Any) -> Any:
    defaults = {"material": None, "part": None, "root": "", "copies": (), "moved": (), "companion": ""}
    return macros("plan.md.j2", t=phrases("plan", plan.language), plan=plan, **defaults | values)


def by_path(plan: Plan, root: str, companion: str, copies: Mapping[str, str]) -> tuple[str, str]:
    """The plan, and the text of its companion file, which is empty unless a list had to move there.

    `copies` gives, for a file with hidden text, the clean copy to read in its place.
    """
    values = {"root": root, "companion": companion, "copies": copies}
    full = _macros(plan, **values)
    text = str(full.whole())
    moved: dict[str, str] = {}
    for name in _LISTS:
        if len(text) < LONGEST_PLAN:
            break
        if len(listing := str(getattr(full, name)())) > _LONG_LIST:
            moved[name] = f"## {phrases('plan', plan.language)[f'{name}_heading']}\n\n{listing}"
            text = str(_macros(plan, moved=moved, **values).whole())
    return text, "\n".join(moved.values())


def fit_embedded(plan: Plan, context_size: int, view: ReferenceView | None) -> Material:
    frame = embedded(plan, Material(), Part(1, 1, 1, ""))
    answer = min(context_size // 4, 8000)
    return fit(plan, context_size - tokens(frame) - answer - 200, view, numbered=True)


def embedded(plan: Plan, material: Material, part: Part) -> str:
    """Self-contained: the judge needs no file."""
    return str(_macros(plan, material=material, part=part).whole())

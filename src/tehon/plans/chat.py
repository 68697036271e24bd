"""A plan as chat messages: the shared text first, then the question."""

from functools import cache
from typing import Any

from tehon.grades.grade import ReferenceView
from tehon.plans.material import Material, fit
from tehon.plans.parts import Part
from tehon.plans.plan import Plan
from tehon.plans.templates import macros
from tehon.plans.text import tokens
from tehon.wording import phrases, say

# Context sizes below which fewer findings are listed, and the rubric's examples left out.
_ROOMY = 32_000
_CRAMPED = 6000
# The chat template's own tokens, and the note that heads a part.
_FRAMING = 220


@cache
def _macros(context_size: int) -> Any:
    return macros(
        "chat.md.j2", listed=20 if context_size >= _ROOMY else 3, with_examples=context_size >= _CRAMPED
    )


def shared_text(plan: Plan, material: Material, part: Part, context_size: int) -> str:
    return str(_macros(context_size).shared(phrases("plan", plan.language), plan, material, part))


def questions(plan: Plan, context_size: int) -> dict[str, str]:
    """By the id of the viewpoint or done criterion."""
    wording = phrases("plan", plan.language)
    asked = {}
    for viewpoint in plan.viewpoints:
        earlier = [(n, it) for n, it in enumerate(plan.earlier, 1) if it.viewpoint == viewpoint.id]
        asked[viewpoint.id] = str(_macros(context_size).question(wording, viewpoint, earlier))
    for criterion in plan.criteria:
        asked[criterion.id] = f"{say(plan.language, 'plan.chat_criterion')}: {criterion.text}"
    return asked


def joint_question(plan: Plan, asked: dict[str, str]) -> str:
    each = (f"## {name}\n{question.strip()}" for name, question in asked.items())
    return "\n\n".join((say(plan.language, "plan.chat_together"), *each))


def fit_chat(plan: Plan, context_size: int, exchange_tokens: int, view: ReferenceView | None) -> Material:
    """`exchange_tokens` are kept free for the longest question and its answer."""
    frame = tokens(shared_text(plan, Material(), Part(1, 1, 1, ""), context_size))
    return fit(plan, context_size - frame - exchange_tokens - _FRAMING, view, numbered=False)

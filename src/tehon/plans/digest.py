"""A reference cut down to what calibrates: its shape, the matching excerpts, and the kind's norm."""

from tehon.documents.document import Document
from tehon.documents.measures import main_sections, shapes
from tehon.plans.plan import Plan
from tehon.plans.text import GAP, clip, compact, openings, tokens
from tehon.wording import say


def reference_digest(plan: Plan, reference: Document, budget: int) -> str:
    overview = "\n".join([*_outline(plan, reference), *_norm(plan)])
    if tokens(overview) > budget * 2 // 3:
        overview = f"{clip(overview, budget * 2 // 3)} {GAP}"
    wanted = {section.key for section in plan.document.sections}
    sections = main_sections(reference)
    matching = [section for section in sections if section.key in wanted] or sections
    passages = [compact(reference.visible[section.line - 1 : section.end]) for section in matching]
    room = budget - tokens(overview)
    # A few excerpts long enough to show the standard teach more than a scrap of every section.
    longest = sorted(passages, key=len, reverse=True)[: max(room // 150, 1)]
    chosen = [passage for passage in passages if passage in longest]
    return "\n\n".join([overview, *openings(chosen or [compact(reference.visible)], room)]).strip()


def _outline(plan: Plan, reference: Document) -> list[str]:
    lines = []
    for section in main_sections(reference):
        size = say(plan.language, "plan.size", size=section.size)
        counts = (f"{kind}×{count}" for kind, count in shapes(reference, section).items())
        lines.append(f"{section.title}: {', '.join([size, *counts])}")
    return lines


def _norm(plan: Plan) -> list[str]:
    usual = [section for section in plan.norm.sections if section.expected] if plan.norm else []
    if not any(section.count for section in usual):
        return []
    counts = ", ".join(f"{section.title} {section.count}/{section.among}" for section in usual)
    return [f"{say(plan.language, 'plan.norm')} {counts}"]

"""From a judge's verified answers to a judgement."""

from datetime import UTC, datetime

from msgspec.structs import replace

from tehon.grades.arithmetic import level_cap
from tehon.grades.carry import carry_over
from tehon.grades.defects import each_defect_once
from tehon.grades.grade import Conditions, Judgement
from tehon.judging.outcome import Outcome
from tehon.plans.plan import Plan


def conclude(
    plan: Plan,
    outcome: Outcome,
    conditions: Conditions,
    *,
    same_text: bool = False,
    trusted: bool = False,
    begun: Judgement | None = None,
) -> tuple[Judgement, int]:
    """The judgement, and how many of its findings are new.

    `same_text` says that the earlier findings were made on this very text, and `begun` holds the
    answers of an interrupted run under the same conditions.
    """
    new = [finding for answer in outcome.answers for finding in answer.findings]
    resolved = outcome.resolved() if trusted or not same_text else set()
    findings, added = carry_over(new, plan.earlier, resolved, same_text=same_text)
    findings = tuple(dict.fromkeys(findings))
    levels = (begun.levels if begun else {}) | outcome.levels([it.id for it in plan.viewpoints])
    for name, level in levels.items():
        levels[name] = min(
            level, level_cap(each_defect_once([it for it in findings if it.viewpoint == name]))
        )
    material = outcome.material
    judgement = Judgement(
        conditions=replace(conditions, reference_view=material.view or conditions.reference_view),
        graded_at=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        levels={it.id: levels[it.id] for it in plan.rubric.viewpoints if it.id in levels},
        findings=findings,
        dropped=outcome.dropped + sum(answer.dropped for answer in outcome.answers),
        corrections=tuple(answer.correction for answer in outcome.answers if answer.correction),
        unsupported=tuple(dict.fromkeys(it.viewpoint for it in outcome.answers if it.unsupported)),
        done_criteria=outcome.done_criteria(),
        shortened=tuple(
            source.path
            for source in (plan.related if material.parts else ())
            if not any(it.path == source.path and not it.shortened for it in material.related)
        ),
        parts=max(len(material.parts), 1),
    )
    if begun:
        judgement = replace(
            judgement,
            dropped=begun.dropped + judgement.dropped,
            corrections=(*begun.corrections, *judgement.corrections),
            unsupported=tuple(dict.fromkeys((*begun.unsupported, *judgement.unsupported))),
            done_criteria=tuple(
                sorted((*begun.done_criteria, *judgement.done_criteria), key=lambda it: it.id)
            ),
        )
    return judgement, added

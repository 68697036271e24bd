"""Code, never a model, turns findings and levels into a score and a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from tehon.findings import Finding, Severity, worst_first
from tehon.grades.defects import each_defect_once
from tehon.grades.grade import Grade, Judgement, Verdict
from tehon.rubrics.rubric import Rubric


class _Rated(Protocol):
    @property
    def severity(self) -> Severity: ...


def level_cap(findings: Iterable[_Rated]) -> int:
    """The highest level that one viewpoint's findings allow."""
    severities = [finding.severity for finding in findings]
    if "blocker" in severities:
        return 0
    if "major" in severities:
        return 1 if severities.count("major") > 1 else 2
    return 3 if "minor" in severities else 4


def weigh(levels: Mapping[str, int], rubric: Rubric) -> tuple[int, dict[str, int]]:
    """The total and the score of each category, from a level for every viewpoint."""
    categories = {
        name: _rounded(25 * sum(map(levels.__getitem__, ids)), len(ids))
        for name, ids in rubric.by_category.items()
    }
    weights = {name: rubric.weights.get(name, 0) for name in categories}
    total = sum(categories[name] * weight for name, weight in weights.items())
    return _rounded(total, sum(weights.values()) or 1), categories


def _rounded(numerator: int, denominator: int) -> int:
    """Halves round up, which `round` does not do."""
    return (2 * numerator + denominator) // (2 * denominator)


def compute_grade(
    rubric: Rubric,
    found: Sequence[Finding],
    judgement: Judgement | None = None,
    beside: Sequence[Finding] = (),
) -> Grade:
    """`found` is what the rules found. What is `beside` the grade is shown, and does not move it."""
    answered = judgement.levels if judgement else {}
    findings = [*found, *(judgement.findings if judgement else ())]
    under = defaultdict(list)
    for finding in findings:
        under[finding.viewpoint].append(finding)
    ids = [viewpoint.id for viewpoint in rubric.viewpoints]
    levels = {name: answered.get(name, 4) for name in ids}
    for name in under.keys() & levels.keys():
        levels[name] = min(levels[name], level_cap(each_defect_once(under[name])))
    unjudged = tuple(viewpoint.id for viewpoint in rubric.judged if viewpoint.id not in answered)
    ceiling, categories = weigh(levels, rubric)
    worst = level_cap(findings)
    verdict: Verdict
    if worst == 0:
        verdict = "fail"
    elif worst <= 2 or ceiling < rubric.pass_score:
        verdict = "needs-work"
    else:
        verdict = "unjudged" if unjudged or judgement is None else "pass"
    return Grade(
        verdict=verdict,
        score=None if unjudged or judgement is None else ceiling,
        ceiling=ceiling,
        levels=levels,
        categories=categories,
        unjudged=unjudged,
        findings=worst_first([*each_defect_once(findings), *beside]),
        judgement=judgement,
    )

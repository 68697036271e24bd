"""From findings on originals and copies to outcomes and rates."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from tehon.calibration.arms import View
from tehon.calibration.conclusions import compare_in_words, in_words, trust
from tehon.calibration.experiment import Cost
from tehon.calibration.matching import false_alarms, found
from tehon.calibration.results import CaseOutcome, CaseResult, Comparison, Measured, Original, Tally
from tehon.calibration.sampling import Case
from tehon.calibration.seeding import CONTROLS, DEFECTS
from tehon.calibration.statistics import Estimate, difference, rate
from tehon.findings import Finding
from tehon.wording import Language, say


class Reading(Struct, frozen=True):
    """What a grader said of one text, or why it said nothing."""

    findings: tuple[Finding, ...] = ()
    error: str | None = None
    plan: str | None = None


def outcome_of(case: Case, before: Reading, after: Reading, language: Language, view: View) -> CaseResult:
    seeded, error = case.seeded, after.error or before.error
    match = false_alarms if case.control else found
    hits = () if error else tuple(match(seeded, case.original, before.findings, after.findings))
    outcome: CaseOutcome
    if error:
        outcome = "failed"
    elif case.control:
        outcome = "false-alarm" if hits else "quiet"
    else:
        outcome = "found" if hits else "missed"
    return CaseResult(
        document=case.original.path,
        name=seeded.name,
        description=say(language, f"seeding.{seeded.name}", subject=seeded.subject),
        lines=seeded.ranges,
        reference=case.reference.path if case.reference and view != "none" else None,
        plan=after.plan,
        outcome=outcome,
        findings=hits,
        others=tuple(it for it in after.findings if it not in hits and it.severity != "note"),
        error=error,
    )


def measure(
    judge: str | None,
    view: View,
    cases: Sequence[CaseResult],
    originals: Sequence[Original],
    by_rules: Sequence[CaseResult],
    cost: Cost | None,
    language: Language,
) -> Measured:
    ruled = {(case.document, case.name) for case in by_rules if case.hit}

    def either(case: CaseResult) -> bool:
        return case.hit or (case.document, case.name) in ruled

    defects, controls = _answered(cases, DEFECTS), _answered(cases, CONTROLS)
    tallies = []
    for name in DEFECTS:
        if drawn := sum(case.name == name for case in cases):
            own = _answered(cases, [name])
            tally = Tally(
                name=name,
                seeded=len(own),
                found=sum(it.hit for it in own),
                serious=sum(map(_is_serious, own)),
                failed=drawn - len(own),
                found_with_rules=sum(map(either, own)),
                recall=_rate(own),
            )
            tallies.append(tally)
    recall, alarms = _rate(defects), _rate(controls)
    serious = rate((it.document, _is_serious(it)) for it in defects)
    flagged = rate((it.document, any(f.serious for f in it.findings)) for it in originals if not it.error)
    verdict = trust(recall, alarms, flagged, cost)
    return Measured(
        judge=judge,
        reference=view,
        verdict=verdict if judge else None,
        conclusion=in_words(verdict, recall, serious, alarms, flagged, cost, language),
        false_alarm_rate=alarms.value if alarms else None,
        recall=recall,
        serious_recall=serious,
        false_alarms=alarms,
        originals_flagged=flagged,
        recall_with_rules=rate((it.document, either(it)) for it in defects),
        false_alarms_with_rules=rate((it.document, either(it)) for it in controls),
        cost=cost,
        defects=tuple(tallies),
        cases=tuple(cases),
        originals=tuple(originals),
    )


def comparisons(arms: Sequence[Measured], language: Language) -> Iterator[Comparison]:
    """Every two of the judges' arms that differ in one thing only."""
    for (first, baseline), (second, arm) in combinations(enumerate(arms), 2):
        if arm.judge == baseline.judge or arm.reference == baseline.reference:
            recall, alarms = (_paired(arm, baseline, names) for names in (DEFECTS, CONTROLS))
            words = compare_in_words(arm, baseline, recall, alarms, language)
            yield Comparison(arm=second, baseline=first, recall=recall, false_alarms=alarms, conclusion=words)


def _paired(arm: Measured, baseline: Measured, names: Iterable[str]) -> Estimate | None:
    theirs = {(it.document, it.name): it.hit for it in _answered(baseline.cases, names)}
    return difference(
        (it.document, it.hit, theirs[it.document, it.name])
        for it in _answered(arm.cases, names)
        if (it.document, it.name) in theirs
    )


def _answered(cases: Iterable[CaseResult], names: Iterable[str]) -> list[CaseResult]:
    return [case for case in cases if case.name in names and case.outcome != "failed"]


def _rate(cases: Iterable[CaseResult]) -> Estimate | None:
    return rate((case.document, case.hit) for case in cases)


def _is_serious(case: CaseResult) -> bool:
    return any(finding.serious for finding in case.findings)

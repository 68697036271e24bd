"""What the figures mean, in plain words."""

from tehon.calibration.arms import View
from tehon.calibration.experiment import Cost
from tehon.calibration.results import Measured
from tehon.calibration.statistics import Estimate
from tehon.records.calibrations import Trust
from tehon.wording import Language, say

_FEWEST_DOCUMENTS = 5
_FEWEST_CASES = 20
_GOOD_RECALL = 0.8
_USELESS_RECALL = 0.5
_GOOD_ALARMS = 0.1
_USELESS_ALARMS = 0.25
_MOST_FAILURES = 0.25
_MOST_FLAGGED = 0.25
_NEGLIGIBLE = 0.1


def trust(
    recall: Estimate | None, alarms: Estimate | None, flagged: Estimate | None, cost: Cost | None
) -> Trust:
    """A grader is condemned on few cases only where the whole interval condemns it."""
    if cost and cost.failures > _MOST_FAILURES * cost.plans:
        return "failing"
    if recall is None:
        return "too-few"
    if recall.high < _USELESS_RECALL or (alarms and alarms.low > _USELESS_ALARMS):
        return "useless"
    if alarms is None or recall.cases < _FEWEST_CASES or recall.documents < _FEWEST_DOCUMENTS:
        return "too-few"
    if recall.value < _USELESS_RECALL:
        return "useless"
    if recall.value < _GOOD_RECALL or alarms.value > _GOOD_ALARMS:
        return "weak"
    return "strict" if flagged and flagged.value > _MOST_FLAGGED else "good"


def percent(estimate: Estimate | None, language: Language) -> str:
    return _interval(estimate, "percent", language)


def points(estimate: Estimate | None, language: Language) -> str:
    return _interval(estimate, "points", language)


def _interval(estimate: Estimate | None, form: str, language: Language, sign: int = 1) -> str:
    if estimate is None:
        return "-"
    low, high = sorted(round(100 * sign * it) for it in (estimate.low, estimate.high))
    return say(language, f"calibration.{form}", value=round(100 * sign * estimate.value), low=low, high=high)


def arm_name(judge: str | None, view: View, language: Language) -> str:
    return say(language, f"calibration.arm_{view if judge else 'rules'}", judge=judge)


def in_words(
    verdict: Trust,
    recall: Estimate | None,
    serious: Estimate | None,
    alarms: Estimate | None,
    flagged: Estimate | None,
    cost: Cost | None,
    language: Language,
) -> str:
    """Only a judge has a `cost`. The rules aim at some defects only, and get no such verdict in words."""
    rates = {"recall": recall, "serious": serious, "alarms": alarms, "flagged": flagged}
    values = {name: percent(it, language) for name, it in rates.items()}
    if cost is None:
        wording = "verdict_too-few" if verdict == "too-few" else "verdict_rules"
        return say(language, f"calibration.{wording}", **values)
    words = say(
        language, f"calibration.verdict_{verdict}", failures=cost.failures, plans=cost.plans, **values
    )
    if verdict in ("good", "strict") and serious and serious.value < _GOOD_RECALL:
        words += say(language, "calibration.lenient", **values)
    return words


def compare_in_words(
    arm: Measured, baseline: Measured, recall: Estimate | None, alarms: Estimate | None, language: Language
) -> str:
    if arm.judge != baseline.judge:
        what = "judge"
    elif baseline.reference == "none":
        what = "reference"
    else:
        what = "view"
    if recall is None or recall.documents < _FEWEST_DOCUMENTS:
        how = "unclear"
    elif recall.low > 0 or recall.high < 0:
        how = "adds" if recall.low > 0 else "costs"
    else:
        how = "same" if max(-recall.low, recall.high) <= _NEGLIGIBLE else "unclear"
    words = say(
        language,
        f"calibration.shift_{how}",
        subject=say(language, f"calibration.subject_{what}", judge=arm.judge, baseline=baseline.judge),
        points=points(recall, language),
        size=_interval(recall, "size", language, -1 if how == "costs" else 1),
    )
    if alarms and (alarms.low > 0 or alarms.high < 0):
        words += say(language, "calibration.shift_alarms", points=points(alarms, language))
    return words

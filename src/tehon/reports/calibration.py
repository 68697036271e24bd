"""How the rules and the judges did on seeded defects."""

from collections.abc import Iterator

from tehon.calibration.conclusions import arm_name, percent, points
from tehon.calibration.results import Calibration, CaseResult, Measured, Price, Tally
from tehon.calibration.statistics import Estimate
from tehon.reports.json import to_json
from tehon.reports.sheet import Block, Mark, costs, prices, write
from tehon.wording import Language, phrases, say


def render(result: Calibration, form: str = "text") -> str:
    """As "text", "json" or "html"."""
    return to_json(result) if form == "json" else write(_blocks(result), result.language, form)


def _blocks(result: Calibration) -> Iterator[Block]:
    language, words = result.language, phrases("calibration", result.language)
    counts = {name: getattr(result, name) for name in ("seeded", "controls", "documents", "seed")}
    yield Block(words["title"], [words["drawn"].format(**counts)])
    if result.dry_run:
        yield prices(result)
    if not result.arms:
        return
    names = [arm_name(arm.judge, arm.reference, language) for arm in result.arms]
    pairs = [
        words["against"].format(arm=names[it.arm], baseline=names[it.baseline]) for it in result.comparisons
    ]
    rates = [row for arm, name in zip(result.arms, names, strict=True) for row in _rates(arm, name, language)]
    yield Block(words["rates_heading"], [words["intervals"]], words["rates_columns"], rates)
    yield _defects(result, names)
    differences = [
        (pair, _difference(it.recall, language), _difference(it.false_alarms, language))
        for pair, it in zip(pairs, result.comparisons, strict=True)
    ]
    yield Block(words["differences_heading"], (), words["differences_columns"], differences)
    yield costs(
        (Price(it.judge, it.reference, it.cost) for it in result.arms if it.judge and it.cost), language
    )
    conclusions = [f"{name}: {arm.conclusion}" for name, arm in zip(names, result.arms, strict=True)]
    conclusions += [f"{names[it.arm]}: {it.conclusion}" for it in result.comparisons]
    yield Block(words["conclusions_heading"], conclusions)
    for name, arm in zip(names, result.arms, strict=True):
        rows = [_miss(case) for case in arm.cases if case.outcome not in ("found", "quiet")]
        yield Block(words["misses_heading"].format(arm=name), (), words["misses_columns"], rows, folded=True)


def _rates(arm: Measured, name: str, language: Language) -> Iterator[list[object]]:
    own = (arm.recall, arm.serious_recall, arm.false_alarms, arm.originals_flagged)
    *cells, flagged = (_rate(it, percent(it, language)) for it in own)
    yield [name, *cells, flagged if arm.judge else ""]  # The rules chose the originals: theirs is always 0.
    if arm.judge:
        recall, alarms = (
            _rate(it, percent(it, language)) for it in (arm.recall_with_rules, arm.false_alarms_with_rules)
        )
        yield [say(language, "calibration.with_rules"), recall, "", alarms, ""]


def _defects(result: Calibration, names: list[str]) -> Block:
    words = phrases("calibration", result.language)
    tallies = [{tally.name: tally for tally in arm.defects} for arm in result.arms]
    rows = []
    for defect in tallies[-1]:
        own = [arm.get(defect) for arm in tallies]
        together = " · ".join(f"{it.found_with_rules}/{it.seeded}" if it else "-" for it in own[:-1])
        rows.append([defect, *(_tally(it, result.language) if it else "-" for it in own), together])
    first, last = words["defects_columns"]
    return Block(words["defects_heading"], (), [first, *names, last], rows)


def _tally(tally: Tally, language: Language) -> Mark | str:
    failed = f", {say(language, 'calibration.failed', count=tally.failed)}" if tally.failed else ""
    return _rate(tally.recall, f"{tally.found}/{tally.seeded}{failed}")


def _rate(estimate: Estimate | None, text: str) -> Mark | str:
    return Mark(text, estimate.value, estimate.low, estimate.high) if estimate else text


def _difference(estimate: Estimate | None, language: Language) -> Mark | str:
    """No difference is the middle of the axis."""
    text = points(estimate, language)
    return (
        Mark(text, *((it + 1) / 2 for it in (estimate.value, estimate.low, estimate.high)))
        if estimate
        else text
    )


def _miss(case: CaseResult) -> list[str]:
    near = [it for it in case.others if any(line <= it.line <= end for line, end in case.lines)]
    said = " / ".join(f"{it.severity} L{it.line}: {it.message}" for it in (*case.findings, *near))
    return [case.document, case.name, case.outcome, case.description, case.error or said]

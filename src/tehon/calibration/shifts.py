"""How scores and findings move between two arms, beside how they move between repeats."""

from collections.abc import Sequence
from statistics import fmean, median_low
from typing import Literal

from msgspec import Struct

from tehon.calibration.arms import View
from tehon.findings import SEVERITIES, Finding, Severity
from tehon.grades.defects import likeness

# Repeats reword freely. The same line needs less likeness than another one.
_ALIKE_IN_PLACE = 0.3
_ALIKE_ELSEWHERE = 0.7

ChangeKind = Literal["appeared", "vanished", "severity"]


class Run(Struct, frozen=True, kw_only=True):
    """`findings` are the judge's own. The score also counts the rules', as a grade does."""

    score: int | None = None
    verdict: str | None = None
    findings: tuple[Finding, ...] = ()
    error: str | None = None


class Change(Struct, frozen=True, kw_only=True):
    """`before` and `after` count the repeats that raised it. A `steady` change holds in every repeat."""

    change: ChangeKind
    finding: Finding
    was: Severity | None
    now: Severity | None
    before: int
    after: int
    steady: bool


class Shift(Struct, frozen=True, kw_only=True):
    """From the arm at index `baseline`. `noise` is the wider of the two arms' spreads between repeats."""

    baseline: int
    points: float
    noise: int | None
    beyond_noise: bool | None
    changes: tuple[Change, ...]


class Showing(Struct, frozen=True, kw_only=True):
    """One document under the arm at index `arm`. `unsteady` counts the findings that some repeat lacks."""

    arm: int
    judge: str
    reference: View
    runs: tuple[Run, ...]
    mean: float | None
    noise: int | None
    unsteady: int
    shift: Shift | None

    @property
    def scores(self) -> list[int]:
        return [run.score for run in self.runs if run.score is not None]


def showing(arm: int, judge: str, view: View, runs: Sequence[Run], baseline: Showing | None) -> Showing:
    scores = [run.score for run in runs if run.score is not None]
    noise = max(scores) - min(scores) if len(scores) > 1 else None
    answered, shift = _answered(runs), None
    if scores and baseline and baseline.mean is not None:
        points = round(fmean(scores) - fmean(baseline.scores), 1)
        both = None if noise is None or baseline.noise is None else max(noise, baseline.noise)
        shift = Shift(
            baseline=baseline.arm,
            points=points,
            noise=both,
            beyond_noise=None if both is None else abs(points) > both,
            changes=_changes(_answered(baseline.runs), answered),
        )
    return Showing(
        arm=arm,
        judge=judge,
        reference=view,
        runs=tuple(runs),
        mean=round(fmean(scores), 1) if scores else None,
        noise=noise,
        unsteady=sum(len(defect) < len(answered) for defect in _defects(answered)),
        shift=shift,
    )


def _answered(runs: Sequence[Run]) -> list[Run]:
    return [run for run in runs if run.score is not None]


def _defects(runs: Sequence[Run]) -> list[dict[int, Finding]]:
    """Each defect, with the finding that each run made of it."""
    defects: list[dict[int, Finding]] = []
    for number, run in enumerate(runs):
        for finding in run.findings:
            free = [it for it in defects if number not in it]
            matches = [(max(_kinship(finding, other) for other in it.values()), it) for it in free]
            kinship, defect = max(matches, key=lambda match: match[0], default=(0.0, {}))
            if not kinship:
                defect = {}
                defects.append(defect)
            defect[number] = finding
    return defects


def _kinship(first: Finding, second: Finding) -> float:
    """0 for two different defects."""
    alike, same_viewpoint = likeness(first, second), first.viewpoint == second.viewpoint
    if first.line == second.line:
        return 1 + alike if same_viewpoint or alike >= _ALIKE_IN_PLACE else 0
    return alike if same_viewpoint and alike >= _ALIKE_ELSEWHERE else 0


def _changes(baseline: Sequence[Run], runs: Sequence[Run]) -> tuple[Change, ...]:
    changes = []
    for defect in _defects([*baseline, *runs]):
        before = [it.severity for number, it in defect.items() if number < len(baseline)]
        after = [it.severity for number, it in defect.items() if number >= len(baseline)]
        was, now = _usual(before), _usual(after)
        if was != now:
            everywhere = len(before) in (0, len(baseline)) and len(after) in (0, len(runs))
            change = Change(
                change=_kind_of_change(was, now),
                finding=defect[max(defect)],
                was=was,
                now=now,
                before=len(before),
                after=len(after),
                steady=everywhere and set(before).isdisjoint(after),
            )
            changes.append(change)
    return tuple(sorted(changes, key=lambda it: (not it.steady, it.finding.line)))


def _kind_of_change(was: Severity | None, now: Severity | None) -> ChangeKind:
    if was is None:
        return "appeared"
    return "vanished" if now is None else "severity"


def _usual(severities: Sequence[Severity]) -> Severity | None:
    return SEVERITIES[median_low(map(SEVERITIES.index, severities))] if severities else None

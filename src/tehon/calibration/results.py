"""What `calibrate` gives back."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from tehon.calibration.arms import View
from tehon.calibration.experiment import Cost
from tehon.calibration.statistics import Estimate
from tehon.findings import Finding
from tehon.records.calibrations import Trust
from tehon.wording import Language
from tehon.workflows.results import Problem

CaseOutcome = Literal["found", "missed", "quiet", "false-alarm", "failed"]


class CaseResult(Struct, frozen=True, kw_only=True):
    """`lines` locate the defect in the copy. `findings` count for the outcome, its `others` do not."""

    document: str
    name: str
    description: str
    lines: tuple[tuple[int, int], ...]
    reference: str | None = None
    plan: str | None = None
    outcome: CaseOutcome
    findings: tuple[Finding, ...] = ()
    others: tuple[Finding, ...] = ()
    error: str | None = None

    @property
    def hit(self) -> bool:
        return self.outcome in ("found", "false-alarm")


class Original(Struct, frozen=True, kw_only=True):
    document: str
    plan: str | None = None
    findings: tuple[Finding, ...] = ()
    error: str | None = None


class Tally(Struct, frozen=True, kw_only=True):
    """`seeded` leaves out the `failed`. `serious` were found as a major or blocker, which a gate needs."""

    name: str
    seeded: int
    found: int
    serious: int
    failed: int
    found_with_rules: int
    recall: Estimate | None


class Measured(Struct, frozen=True, kw_only=True):
    """One arm. The rules' has no `judge` or `verdict`. Only `with_rules` figures mix the two parts."""

    judge: str | None
    reference: View
    verdict: Trust | None
    conclusion: str
    false_alarm_rate: float | None
    recall: Estimate | None
    serious_recall: Estimate | None
    false_alarms: Estimate | None
    originals_flagged: Estimate | None
    recall_with_rules: Estimate | None
    false_alarms_with_rules: Estimate | None
    cost: Cost | None
    defects: tuple[Tally, ...]
    cases: tuple[CaseResult, ...]
    originals: tuple[Original, ...]


class Comparison(Struct, frozen=True, kw_only=True):
    """The arm at index `arm` minus the one at `baseline`, on the cases that both answered."""

    arm: int
    baseline: int
    recall: Estimate | None
    false_alarms: Estimate | None
    conclusion: str


class Price(Struct, frozen=True):
    judge: str
    reference: View
    cost: Cost


class Study(Struct, frozen=True, kw_only=True):
    """A dry run has only `prices`. One that is not `complete` has no results at all."""

    root: Path
    language: Language
    seed: int
    complete: bool = True
    dry_run: bool = False
    prices: tuple[Price, ...] = ()
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()


class Calibration(Study, frozen=True, kw_only=True):
    """`arms` has the judges' arms, then the rules'."""

    documents: int
    seeded: int
    controls: int
    arms: tuple[Measured, ...] = ()
    comparisons: tuple[Comparison, ...] = ()

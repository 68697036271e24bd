"""Testing the rules, and any judges, on defects seeded in copies of good documents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import mode

import msgspec

from tehon.calibration.arms import Arm, View, arms_for, drawn_unless_pinned
from tehon.calibration.experiment import Answered, Experiment, Task
from tehon.calibration.measuring import Reading, comparisons, measure, outcome_of
from tehon.calibration.results import Calibration, CaseResult, Measured, Original, Price
from tehon.calibration.sampling import Case, Sampler
from tehon.calibration.seeding import DEFECTS
from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import FileError, UsageError
from tehon.judges import Judge
from tehon.judges.opening import as_judge
from tehon.records.calibrations import LastCalibration, Standing, save_calibration
from tehon.references.choose import References
from tehon.structured import suggestion
from tehon.wording import Language
from tehon.workflows.preparing import make_chooser, make_plan
from tehon.workflows.workspace import Workspace

JUDGED_SAMPLE = 3 * len(DEFECTS)
RULES_SAMPLE = 20 * len(DEFECTS)


def calibrate(
    *paths: str | Path,
    root: str | Path | None = None,
    judges: Sequence[Judge | str] = (),
    arms: Sequence[View] = (),
    references: References | None = None,
    seed: int | None = None,
    sample: int | None = None,
    defects: Sequence[str] = (),
    jobs: int = 1,
    max_tokens: int | None = None,
    dry_run: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
) -> Calibration:
    """Measure on the good documents at `paths`. `sample` counts seeded cases; controls come on top."""
    references, names = references or References(), _defects(defects)
    if sample is not None and sample < 1:
        raise UsageError("--sample counts cases. Give 1 or more.")
    seed = references.seed if seed is None else seed
    opened = [as_judge(it) for it in judges]
    workspace = Workspace(paths, root, language=language)
    every_arm = arms_for(opened, arms, references)
    size = sample or (JUDGED_SAMPLE if opened else RULES_SAMPLE)
    asked = ("calibrate", seed, size, names, str(references.pinned), references.pool, language)
    experiment = Experiment(workspace, every_arm, asked, max_tokens, jobs)
    seed = experiment.token if seed is None else seed
    chooser = make_chooser(workspace, drawn_unless_pinned(references), seed) if opened else None
    sampler = Sampler(workspace, seed, chooser)
    cases = sampler.draw(names, size)
    if not cases:
        raise UsageError(
            "No good document here is free of majors and has a place for these defects. "
            "Give more documents; `tehon explain PATH` shows which count as good."
        )
    warnings = [*workspace.corpus.warnings, *_shortfalls(cases, names, sample)]
    if chooser and any(arm.view for arm in every_arm):
        warnings += chooser.warnings
    elif not opened and (set(arms) - {"none"} or references.pinned or references.random or references.view):
        warnings.append("Only a judge is shown a reference, so the rules were measured without. Add --judge.")
    fitting = {arm: [it for it in cases if it.reference or not arm.view] for arm in every_arm}
    taken = {arm: own for arm, own in fitting.items() if own}
    tasks = {arm: _tasks(workspace, arm, own) for arm, own in taken.items()}
    work = {arm: list(own.values()) for arm, own in tasks.items()}
    answered = {} if dry_run or not work else experiment.run(work, f"calibrate {seed}", progress)
    result = Calibration(
        root=workspace.root,
        language=language or mode(case.original.language for case in cases),
        seed=seed,
        complete=experiment.complete,
        dry_run=dry_run,
        prices=tuple(Price(it.name, it.reference, experiment.price(it, work[it])) for it in work if dry_run),
        errors=(*sampler.problems, *experiment.problems),
        warnings=tuple(warnings),
        documents=len({case.original.path for case in cases}),
        seeded=sum(not case.control for case in cases),
        controls=sum(case.control for case in cases),
    )
    if dry_run or not experiment.complete:
        return result
    language = result.language
    by_rules, untouched = _read(cases, lambda it: _by_rules(workspace, it), language, "none")
    measured = {}
    for arm, own in taken.items():
        outcomes, originals = _read(own, _by_judge(tasks[arm], answered[arm]), language, arm.reference)
        measured[arm] = measure(
            arm.name, arm.reference, outcomes, originals, by_rules, answered[arm].cost, language
        )
    judged = list(measured.values())
    return msgspec.structs.replace(
        result,
        arms=(*judged, measure(None, "none", by_rules, untouched, by_rules, None, language)),
        comparisons=tuple(comparisons(judged, language)),
        warnings=(*warnings, *_store(workspace.root, measured)),
    )


def _defects(chosen: Sequence[str]) -> list[str]:
    for name in chosen:
        if name not in DEFECTS:
            hint = suggestion(name, DEFECTS) or f" Use one of {', '.join(DEFECTS)}."
            raise UsageError(f"Unknown defect {name!r}.{hint}")
    return [name for name in DEFECTS if name in chosen or not chosen]


def _shortfalls(cases: Sequence[Case], names: Sequence[str], sample: int | None) -> list[str]:
    made = [case.seeded.name for case in cases if not case.control]
    warnings = []
    missing = [name for name in names if name not in made]
    if missing and (sample is None or sample >= len(names)):
        warnings.append(f"No document tried has a place for: {', '.join(missing)}.")
    if sample and len(made) < sample:
        warnings.append(f"The good documents have room for {len(made)} of the {sample} seeded cases.")
    return warnings


def _tasks(workspace: Workspace, arm: Arm, cases: Sequence[Case]) -> dict[Document, Task]:
    """A copy's plan is its original's with another text, and neither holds what the rules found."""
    tasks: dict[Document, Task] = {}
    for case in cases:
        if case.original not in tasks:
            plan = make_plan(workspace, case.original, case.reference if arm.view else None)
            tasks[case.original] = Task(replace(plan, found=()))
        copy = case.seeded.document
        tasks[copy] = Task(replace(tasks[case.original].plan, document=copy), donor=case.donor)
    return tasks


def _by_rules(workspace: Workspace, document: Document) -> Reading:
    return Reading(tuple(dict.fromkeys((*workspace.found(document), *workspace.capping(document)))))


def _by_judge(tasks: dict[Document, Task], answered: Answered) -> Callable[[Document], Reading]:
    def read(document: Document) -> Reading:
        task = tasks[document]
        judgement = answered.judgements.get(task.key)
        return Reading(judgement.findings if judgement else (), answered.failures.get(task.key), task.plan.id)

    return read


def _read(
    cases: Sequence[Case], read: Callable[[Document], Reading], language: Language, view: View
) -> tuple[list[CaseResult], list[Original]]:
    before = {original: read(original) for original in dict.fromkeys(case.original for case in cases)}
    return (
        [outcome_of(it, before[it.original], read(it.seeded.document), language, view) for it in cases],
        [
            Original(document=document.path, plan=it.plan, findings=it.findings, error=it.error)
            for document, it in before.items()
        ],
    )


def _store(root: Path, measured: dict[Arm, Measured]) -> list[str]:
    """Gives a warning where that fails: the figures matter more."""
    standings: dict[str, dict[View, Standing]] = {}
    for arm, it in measured.items():
        standings.setdefault(arm.judge.identity, {})[arm.reference] = Standing(
            reference=arm.reference,
            verdict=it.verdict or "too-few",
            recall=it.recall.value if it.recall else None,
            false_alarm_rate=it.false_alarm_rate,
            cases=sum(tally.seeded for tally in it.defects),
            defects=len(it.defects),
        )
    today = datetime.now(UTC).date()
    try:
        for identity, own in standings.items():
            save_calibration(root, identity, LastCalibration(today, tuple(own.values())))
    except FileError as error:
        return [str(error)]
    return []

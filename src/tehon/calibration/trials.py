"""Running the same documents under several judges, with and without a reference, several times."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mode

from msgspec import Struct

from tehon.calibration.arms import Arm, View, arms_for, drawn_unless_pinned
from tehon.calibration.experiment import Answered, Experiment, Task
from tehon.calibration.results import Price, Study
from tehon.calibration.shifts import Run, Showing, showing
from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import UsageError
from tehon.files import STATE_FOLDER
from tehon.findings import JUDGE
from tehon.judges import Judge
from tehon.judges.opening import as_judge
from tehon.records.runs import RUNS, SavedPlan
from tehon.references.choose import References
from tehon.wording import Language
from tehon.workflows.answered import id_of_plan_file
from tehon.workflows.filters import Filters
from tehon.workflows.preparing import make_chooser, make_plan
from tehon.workflows.selection import Selection
from tehon.workflows.workspace import Workspace


class Tried(Struct, frozen=True):
    path: str
    reference: str | None
    arms: tuple[Showing, ...]


class Trial(Study, frozen=True, kw_only=True):
    repeat: int
    arms: tuple[Price, ...] = ()
    documents: tuple[Tried, ...] = ()


def trial(
    *paths: str | Path,
    judges: Sequence[Judge | str],
    root: str | Path | None = None,
    plans: Sequence[str | Path] = (),
    arms: Sequence[View] = (),
    references: References | None = None,
    repeat: int = 2,
    jobs: int = 1,
    max_tokens: int | None = None,
    dry_run: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
) -> Trial:
    """Judge the documents at `paths`, and the texts of saved `plans`. A path may be a plan file too.

    A saved plan keeps its reference, unless `references` pins one or asks for a draw.
    """
    references = references or References()
    if not judges or repeat < 1:
        raise UsageError("A trial needs a judge and at least one repeat. Add --judge.")
    files = [*plans, *(it for it in paths if str(it).endswith(".plan.md"))]
    paths = tuple(it for it in paths if it not in files)
    workspace = Workspace(paths, root or _root_of(files), language=language)
    saved = list({it.id: it for it in (_saved(workspace, file) for file in files)}.values())
    every_arm = arms_for([as_judge(it) for it in judges], arms, references)
    drawing = (str(references.pinned), references.random, references.pool, references.seed)
    asked = ("trial", drawing, [it.id for it in saved], language)
    experiment = Experiment(workspace, every_arm, asked, max_tokens, jobs)
    seed = experiment.token if references.seed is None else references.seed
    chooser = make_chooser(workspace, drawn_unless_pinned(references), seed)
    selection, warnings = Selection(workspace, Filters()), []

    def with_reference(document: Document, plan: SavedPlan | None = None) -> tuple[Document, Document | None]:
        if not any(arm.view for arm in every_arm):
            return document, None
        if plan is None or not plan.conditions.reference or references.pinned or references.random:
            return document, chooser.one(document.path)
        reference = workspace.reference_of(plan.conditions)
        if reference is None or reference.text_hash != plan.conditions.reference_hash:
            state = "has changed since" if reference else "is gone"
            warnings.append(f"plan {plan.id}: its reference, {plan.conditions.reference}, {state}.")
        return document, reference

    subjects = [with_reference(it) for it in (selection.documents() if paths or not files else ())]
    subjects += [with_reference(Document(it.path, it.text), it) for it in saved]
    tasks = [_tasks(workspace, *subject, every_arm, repeat) for subject in subjects]
    by_arm = {arm: [task for own in tasks for task in own.get(arm, ())] for arm in every_arm}
    work = {arm: own for arm, own in by_arm.items() if own}
    answered = {} if dry_run else experiment.run(work, f"trial {experiment.token}", progress)
    shown = answered if experiment.complete else {}
    return Trial(
        root=workspace.root,
        language=language or mode([document.language for document, _ in subjects] or ["en"]),
        seed=seed,
        complete=experiment.complete,
        dry_run=dry_run,
        prices=tuple(Price(it.name, it.reference, experiment.price(it, work[it])) for it in work if dry_run),
        errors=(*selection.problems, *experiment.problems),
        warnings=(*workspace.corpus.warnings, *chooser.warnings, *warnings),
        repeat=repeat,
        arms=tuple(Price(arm.name, arm.reference, it.cost) for arm, it in shown.items()),
        documents=tuple(
            Tried(
                document.path, reference.name if reference else None, tuple(_showings(workspace, own, shown))
            )
            for (document, reference), own in zip(subjects, tasks, strict=True)
            if shown
        ),
    )


def _root_of(files: Sequence[str | Path]) -> Path | None:
    """That of a plan which still lies where it was saved."""
    folders = (folder for file in files for folder in Path(file).resolve().parents)
    return next((folder.parent for folder in folders if folder.name == STATE_FOLDER), None)


def _saved(workspace: Workspace, file: str | Path) -> SavedPlan:
    plan = workspace.runs.plan(id_of_plan_file(workspace.root, file), "")
    if plan is None:
        raise UsageError(f"{file}: the plan is not in {RUNS}/. Give --root, or write it with `tehon plan`.")
    return plan


def _tasks(
    workspace: Workspace, document: Document, reference: Document | None, arms: Sequence[Arm], repeat: int
) -> dict[Arm, list[Task]]:
    plans = {
        arm: make_plan(workspace, document, reference if arm.view else None)
        for arm in arms
        if reference or not arm.view
    }
    return {arm: [Task(plan, number) for number in range(repeat)] for arm, plan in plans.items()}


def _showings(
    workspace: Workspace, tasks: dict[Arm, list[Task]], answered: dict[Arm, Answered]
) -> Iterator[Showing]:
    """An arm is set against its judge's first one, and that against the first judge's."""
    firsts: dict[str, Showing] = {}
    for number, (arm, own) in enumerate(answered.items()):
        if arm in tasks:
            baseline = firsts.get(arm.name) or next(iter(firsts.values()), None)
            runs = [_run(workspace, task, own) for task in tasks[arm]]
            shown = showing(number, arm.name, arm.reference, runs, baseline)
            firsts.setdefault(arm.name, shown)
            yield shown


def _run(workspace: Workspace, task: Task, answered: Answered) -> Run:
    if task.key in answered.failures:
        return Run(error=answered.failures[task.key])
    grade = workspace.grade(task.plan.document, answered.judgements[task.key])
    findings = tuple(it for it in grade.findings if it.rule == JUDGE and it.severity != "note")
    return Run(score=grade.score, verdict=grade.verdict, findings=findings)

"""Putting many plans to several arms. It can be resumed, and stores no grade."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
from msgspec import Struct

from tehon.calibration.arms import Arm
from tehon.calibration.batches import Handout, group
from tehon.cores import Progress
from tehon.errors import JudgeError, JudgeUnavailable, ReplyPending
from tehon.files import digest, write_bytes
from tehon.grades.grade import Judgement
from tehon.judges.folder import FolderJudge
from tehon.judges.protocol import Judge, Request, Usage
from tehon.judging.asker import Asker, Meter, reply_cache
from tehon.judging.conclude import conclude
from tehon.judging.consult import consult, estimate
from tehon.judging.outcome import Outcome
from tehon.plans.plan import Plan
from tehon.references.choose import References
from tehon.workflows.parallel import in_parallel
from tehon.workflows.preparing import conditions_for
from tehon.workflows.results import Problem
from tehon.workflows.workspace import Workspace

BATCHES = "batches.json"


@dataclass(frozen=True)
class Task:
    """`donor` is a document that lent text to the plan's target."""

    plan: Plan
    repeat: int = 0
    donor: str | None = None

    @property
    def key(self) -> tuple[str, int]:
        return self.plan.id, self.repeat


class Cost(Struct, frozen=True, kw_only=True):
    """`estimate` is what the plans should take, `usage` what the server reported."""

    plans: int
    failures: int = 0
    estimate: Usage
    usage: Usage = Usage()
    cached_replies: int = 0
    seconds: float = 0.0


@dataclass
class Answered:
    """One arm's work. A task has a judgement on every viewpoint, or a failure."""

    cost: Cost
    judgements: dict[tuple[str, int], Judgement] = field(default_factory=dict)
    failures: dict[tuple[str, int], str] = field(default_factory=dict)


class _Listener(Asker):
    """Notes the requests' ids, which a folder uses as file names."""

    def __init__(self, judge: Judge, meter: Meter, cache: Path | None, salt: str) -> None:
        super().__init__(judge, meter, cache, salt)
        self.ids: dict[str, list[str]] = defaultdict(list)

    def ask(self, request: Request) -> str:
        self.ids[request.id.partition("-")[0]].append(request.id)
        return super().ask(request)


class Experiment:
    """`asked` is whatever makes a later run the same run. While that is unfinished, it keeps its `token`."""

    def __init__(
        self, workspace: Workspace, arms: Sequence[Arm], asked: object, max_tokens: int | None, jobs: int
    ) -> None:
        self._workspace = workspace
        self._jobs = jobs
        self._meter = Meter(max_tokens)
        names = (f"{arm.judge.identity} {arm.reference}" for arm in arms)
        self._key = digest(repr(asked), *names, *workspace.corpus.selected)
        unfinished = workspace.runs.seed_of_unfinished(self._key)
        self.token = References().new_seed() % 10**9 if unfinished is None else unfinished
        self.problems: list[Problem] = []
        # False while replies are pending, or once a judge could not go on. Nothing may then be concluded.
        self.complete = True
        self._mendable = False
        self._handouts: dict[Path, list[Handout]] = defaultdict(list)
        self._pending: dict[Path, int] = defaultdict(int)

    def price(self, arm: Arm, tasks: Sequence[Task]) -> Cost:
        asker, usage = Asker(arm.judge, self._meter, None), Usage()
        distinct, failures = _distinct(tasks), 0
        for task in distinct:
            try:
                usage += estimate(task.plan, asker, arm.view)
            except JudgeUnavailable:
                raise
            except JudgeError:
                failures += 1
        return Cost(plans=len(distinct), failures=failures, estimate=usage)

    def run(
        self, work: Mapping[Arm, Sequence[Task]], salt: str, progress: Progress | None
    ) -> dict[Arm, Answered]:
        """Runs with the same `salt` share their replies."""
        self._workspace.runs.begin(self._key, self.token)
        total = sum(len(_distinct(tasks)) for tasks in work.values())
        before = 0
        answered = {}

        def tell(done: int, _: int) -> None:
            if progress:
                progress(before + done, total)

        with self._meter.stopped_if_interrupted():
            for arm, tasks in work.items():
                answered[arm] = self._run(arm, _distinct(tasks), salt, tell)
                before += answered[arm].cost.plans

        for folder, handouts in self._handouts.items():
            self._hand_over(folder, handouts)
        if self.complete and not self._mendable:
            self._workspace.runs.finish(self._key)
        return answered

    def _run(self, arm: Arm, tasks: list[Task], salt: str, progress: Progress) -> Answered:
        meter, cache = self._meter, reply_cache(self._workspace.root)
        askers = {
            repeat: _Listener(arm.judge, meter, cache, f"{salt} {arm.name} {arm.reference} {repeat}")
            for repeat in {task.repeat for task in tasks}
        }
        answered = Answered(self.price(arm, tasks))
        meter.usage, meter.cached_replies = Usage(), 0  # Each arm's cost is counted apart.
        started = time.perf_counter()
        outcomes = in_parallel(
            lambda task: consult(task.plan, askers[task.repeat], arm.view), tasks, self._jobs, progress
        )
        seconds = round(time.perf_counter() - started, 2)
        failed: list[Problem] = []
        for task, outcome in zip(tasks, outcomes, strict=True):
            failed += self._note(arm, task, outcome, answered)
            if isinstance(arm.judge, FolderJudge):
                self._list(arm, arm.judge.folder, task, askers[task.repeat].ids[task.plan.id], outcome)
        if isinstance(arm.judge, FolderJudge):  # Each refused reply is a file to mend, so each is named.
            self._mendable |= bool(failed)
            self.problems += failed
        elif failed:
            count = f"{len(failed)} of {len(tasks)} plans failed (reference: {arm.reference})"
            self.problems.append(Problem(arm.name, f"{count}. First, {failed[0].path}: {failed[0].message}"))
        spent = {"usage": meter.usage, "cached_replies": meter.cached_replies, "seconds": seconds}
        return replace(answered, cost=msgspec.structs.replace(answered.cost, failures=len(failed), **spent))

    def _note(self, arm: Arm, task: Task, outcome: Outcome, answered: Answered) -> list[Problem]:
        """Gives the task's failure, if it is one."""
        plan, error = task.plan, outcome.error
        if error is None:
            conditions = conditions_for(self._workspace, plan.document, plan.reference, arm.name)
            answered.judgements[task.key] = conclude(plan, outcome, conditions)[0]
            return []
        answered.failures[task.key] = str(error)
        if not isinstance(error, ReplyPending | JudgeUnavailable):
            return [Problem.of(plan.document.path, error)]
        self.complete = False
        if isinstance(error, JudgeUnavailable) and Problem(arm.name, str(error)) not in self.problems:
            self.problems.append(Problem(arm.name, str(error)))
        return []

    def _list(self, arm: Arm, folder: Path, task: Task, ids: list[str], outcome: Outcome) -> None:
        plan = task.plan
        private = {plan.document.path, task.donor or plan.document.path}
        shown = {it.path for it in (*plan.related, plan.reference) if it}
        if files := tuple(f"{name}.plan.md" for name in ids):
            label = f"{arm.name} {arm.reference}"
            self._handouts[folder].append(Handout(files, label, frozenset(private), frozenset(shown)))
        self._pending[folder] += isinstance(outcome.error, ReplyPending)

    def _hand_over(self, folder: Path, handouts: list[Handout]) -> None:
        batches = group(handouts)
        write_bytes(folder / BATCHES, msgspec.json.format(msgspec.json.encode({"batches": batches})) + b"\n")
        if pending := self._pending[folder]:
            message = (
                f"{pending} of {len(handouts)} plans await a reply. "
                f"Answer each of the {len(batches)} batches in {BATCHES} in a fresh context, "
                "save NAME.reply.md beside NAME.plan.md, and run again."
            )
            self.problems.append(Problem(str(folder), message))


def _distinct(tasks: Sequence[Task]) -> list[Task]:
    """In the order of their hashes, so that neither a judge nor a file's date tells copy from original."""
    return sorted({task.key: task for task in tasks}.values(), key=lambda task: task.key)

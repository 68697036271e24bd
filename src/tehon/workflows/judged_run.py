"""A run with a judge: documents in parallel, resumable after any interruption."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mode
from typing import Literal

from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import FileError, JudgeError
from tehon.files import digest
from tehon.judges.protocol import Judge
from tehon.judging.asker import Asker, Meter, reply_cache
from tehon.records.calibrations import calibration_line
from tehon.references.choose import References
from tehon.wording import first_and_more
from tehon.workflows.filters import Filters
from tehon.workflows.finishing import Finisher
from tehon.workflows.parallel import in_parallel
from tehon.workflows.results import DocumentResult, Problem, Report
from tehon.workflows.rounds import Rounds
from tehon.workflows.workspace import Workspace

Work = tuple[Document, list[Document]]


class JudgedRun:
    def __init__(
        self,
        workspace: Workspace,
        judges: Sequence[Judge],
        references: References,
        filters: Filters,
        max_tokens: int | None,
        *,
        fresh: bool,
        dry_run: bool,
    ) -> None:
        self._workspace = workspace
        self._dry_run = dry_run
        self._meter = Meter(max_tokens)
        self._joint_failures: dict[str, str] = {}
        asked = (references.random, references.pool, references.seed, filters.shard, filters.target, fresh)
        self._key = digest(*(judge.identity for judge in judges), repr(asked), *workspace.corpus.selected)
        # An unfinished run keeps its token, so that it draws the same references when it is resumed.
        self._token = (
            workspace.runs.seed_of_unfinished(self._key) or replace(references, seed=None).new_seed()
        )
        self.seed = self._token if references.seed is None else references.seed
        cache = reply_cache(workspace.root)
        askers = [Asker(judge, self._meter, cache, str(self._token) if fresh else "") for judge in judges]
        second = askers[1] if len(askers) > 1 else None
        self._rounds = Rounds(workspace, askers[0], second, references.view, fresh)

    def judge_all(
        self, work: list[Work], finisher: Finisher, jobs: int, progress: Progress | None
    ) -> list[DocumentResult]:
        for document, _ in work:
            finisher.require_sidecar_rubric(document)
        if self._dry_run:
            return [self._estimate(*item, finisher) for item in work]
        self._workspace.runs.begin(self._key, self._token)
        unfinished = []

        def judge(item: Work) -> DocumentResult:
            state = self._rounds.judge(*item)
            if state.error:
                unfinished.append(state)
                finisher.problems.append(Problem.of(state.document.path, state.error))
            elif state.joint_failure:
                self._joint_failures[state.document.path] = state.joint_failure
            source: Literal["judged", "stored"] = "judged" if state.asked else "stored"
            with self._rounds.lock:
                reference = next(iter(state.references), None)
                return finisher.finish(state.document, state.judgement, state.record, source, reference)

        with self._meter.stopped_if_interrupted():
            results = in_parallel(judge, work, jobs, progress)
        if not unfinished:
            self._workspace.runs.finish(self._key)
        return results

    def _estimate(self, document: Document, references: list[Document], finisher: Finisher) -> DocumentResult:
        try:
            self._meter.usage += self._rounds.estimate(document, references)
        except (JudgeError, FileError) as error:
            finisher.problems.append(Problem.of(document.path, error))
        return finisher.finish(document, None, None, "stored", next(iter(references), None))

    def _warnings(self) -> Iterator[str]:
        if paths := sorted(self._joint_failures):
            yield (
                f"{first_and_more(paths)}: one request for all viewpoints failed, so each was asked apart. "
                f"--apart saves the attempt. The cause: {self._joint_failures[paths[0]]}"
            )

    def describe(self, report: Report) -> Report:
        judge = self._rounds.first.judge
        language = mode(result.language for result in report.documents) if report.documents else "en"
        reference = any(result.reference for result in report.documents)
        return replace(
            report,
            warnings=(*report.warnings, *self._warnings()),
            judge=judge.name,
            usage=self._meter.usage,
            cached_replies=self._meter.cached_replies,
            calibration=calibration_line(report.root, judge.identity, language, reference=reference),
        )

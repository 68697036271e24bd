"""The main job: rules always, and a judge when one is given."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import FileError, UsageError
from tehon.judges import Judge
from tehon.judges.opening import as_judge
from tehon.references.choose import Chooser, References
from tehon.wording import Language
from tehon.workflows.filters import Filters
from tehon.workflows.finishing import Finisher
from tehon.workflows.preparing import make_chooser
from tehon.workflows.results import DocumentResult, Problem, Report
from tehon.workflows.selection import Selection
from tehon.workflows.workspace import Workspace

if TYPE_CHECKING:
    from tehon.rules.since import Changes


def grade(
    *paths: str | Path,
    root: str | Path | None = None,
    judge: Judge | str | None = None,
    references: References | None = None,
    filters: Filters | None = None,
    since: str | None = None,
    force_exclude: bool = False,
    then: Judge | str | None = None,
    rounds: int = 1,
    jobs: int = 1,
    max_tokens: int | None = None,
    fresh: bool = False,
    dry_run: bool = False,
    inline: bool | None = None,
    sidecar: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
) -> Report:
    """Grade the documents at `paths`, or all below the working folder.

    Wrong usage raises `UsageError`. A document that cannot be read or judged is in the report's `errors`.
    """
    started = time.perf_counter()
    references, filters = references or References(), filters or Filters()
    if judge is None and (then or rounds > 1):
        raise UsageError("--then and --rounds build on a first judge. Add --judge.")
    if rounds > 1 and not references.random:
        raise UsageError("--rounds judges with a different reference each time. Add --random-reference.")
    judges = [as_judge(it) for it in (judge, then) if it is not None]
    workspace = Workspace(
        paths, root, project=filters.project, language=language, force_exclude=force_exclude
    )
    workspace.trusted_in_this_run = {it.name for it in judges if it.trusted}
    changes = _changes(workspace, since) if since else None
    finisher = Finisher.as_asked(workspace, inline=inline, sidecar=sidecar, dry_run=dry_run)

    run = None
    if judges:
        from tehon.workflows.judged_run import JudgedRun

        run = JudgedRun(workspace, judges, references, filters, max_tokens, fresh=fresh, dry_run=dry_run)
    chooser = make_chooser(workspace, references, run.seed if run else references.new_seed())
    selection = Selection(workspace, filters, judges=[it.identity for it in judges], pinned=chooser.pinned)
    documents = list(selection.documents(changes.paths if changes else None))
    if not run:
        workspace.check_all(documents, progress)
    if run:
        work = [(document, chooser.choose(document.path, rounds)) for document in documents]
        results = run.judge_all(work, finisher, jobs, progress)
    else:
        results = list(_without_a_judge(documents, chooser, finisher, fresh=fresh))
    report = Report(
        root=workspace.root,
        documents=tuple(_marked(result, changes) for result in results),
        errors=tuple(sorted({*selection.problems, *finisher.problems}, key=lambda it: (it.path, it.message))),
        warnings=(*workspace.corpus.warnings, *chooser.warnings),
        seconds=time.perf_counter() - started,
        dry_run=dry_run,
        since=since,
    )
    return run.describe(report) if run else report


def _without_a_judge(
    documents: list[Document], chooser: Chooser, finisher: Finisher, *, fresh: bool
) -> Iterator[DocumentResult]:
    workspace = finisher.workspace
    for document in documents:
        finisher.require_sidecar_rubric(document)
        record = None
        try:
            record = None if fresh else workspace.store.get(document)
        except FileError as error:
            finisher.problems.append(Problem.of(document.path, error))
        reference = chooser.one(document.path)
        yield finisher.finish(document, workspace.current(document, record), record, "stored", reference)


def _changes(workspace: Workspace, since: str) -> "Changes":
    from tehon.rules.since import changes_since

    return changes_since(workspace.corpus, since)


def _marked(result: DocumentResult, changes: "Changes | None") -> DocumentResult:
    if changes is None:
        return result
    new = tuple(finding for finding in result.findings if changes.is_new(result.document, finding))
    return replace(result, new=new, fixed=tuple(changes.fixed(result.document)))

"""Checking a judge's reply, and recording the grade."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from tehon.answers.answer import Answers
from tehon.answers.reply import answers_for, parse_reply, submitted_path
from tehon.answers.submission import Submission
from tehon.documents.document import Document
from tehon.errors import FileError, ReplyError, UsageError
from tehon.files import composed, decode
from tehon.grades.carry import relocate
from tehon.grades.grade import Judgement
from tehon.judges.protocol import Request
from tehon.judging.conclude import conclude
from tehon.judging.outcome import Outcome
from tehon.judging.whole_plan import accept
from tehon.records.runs import SavedPlan
from tehon.references.choose import References, resolve_reference
from tehon.specdojo.lines import file_line
from tehon.wording import Language
from tehon.workflows.answered import id_of_plan_file, plan_answered
from tehon.workflows.earlier import earlier_findings, last_grade
from tehon.workflows.filters import Filters
from tehon.workflows.finishing import Finisher
from tehon.workflows.preparing import conditions_for, make_chooser, make_plan
from tehon.workflows.results import DocumentResult, Problem, Report
from tehon.workflows.selection import Selection
from tehon.workflows.workspace import Workspace


def apply(
    *paths: str | Path,
    reply: str | bytes,
    by: str,
    root: str | Path | None = None,
    agreeing: str | bytes | None = None,
    plan: str | Path | None = None,
    reference: str | Path | None = None,
    target: Literal["kata", "deliverable"] | None = None,
    project: str | None = None,
    body_lines: bool = False,
    fresh: bool = False,
    dry_run: bool = False,
    inline: bool | None = None,
    sidecar: bool = False,
    language: Language | None = None,
) -> Report:
    """Record the text of a `reply`, in markers or as GradeSubmission JSON, as given `by` that judge.

    Bytes are decoded as the repository's documents are. `agreeing` is the same reply in the other form,
    which must say the same. A refused reply is in the report's `errors`, and stores nothing.
    """
    if not by.strip() or not by.isprintable():
        raise UsageError("--by names the judge in the record. Give it a name on one line.")
    workspace = Workspace(paths, root, project=project, language=language)
    finisher = Finisher.as_asked(workspace, inline=inline, sidecar=sidecar, dry_run=dry_run)
    pinned = resolve_reference(workspace.corpus, reference) if reference else None
    chosen = id_of_plan_file(workspace.root, plan) if plan else None
    applier = _Applier(finisher, by.strip(), pinned, chosen, body_lines, fresh, dry_run)
    selected = Selection(workspace, Filters(target=target)).paths()
    results = []
    try:
        texts = [_text(it, workspace.corpus.config.encoding) for it in (reply, agreeing) if it is not None]
        parsed = [parse_reply(text) for text in texts]
        for path in _documents_answered(parsed[0], selected):
            try:
                results.append(applier.apply(workspace.corpus.document(path), texts[0], parsed))
            except (ReplyError, FileError) as error:
                finisher.problems.append(_refusal(path, error))
    except ReplyError as error:
        finisher.problems.append(_refusal(selected[0] if len(selected) == 1 else ".", error))
    return Report(
        root=workspace.root,
        documents=tuple(results),
        errors=tuple(finisher.problems),
        warnings=tuple(workspace.corpus.warnings),
        judge=by.strip(),
        dry_run=dry_run,
    )


def _text(reply: str | bytes, encoding: str) -> str:
    try:
        return reply if isinstance(reply, str) else decode(reply, "the reply", encoding)[0]
    except FileError as error:
        raise ReplyError(error.cause) from error


def _refusal(path: str, error: ReplyError | FileError) -> Problem:
    return (
        Problem(path, f"reply refused: {error}") if isinstance(error, ReplyError) else Problem.of(path, error)
    )


def _documents_answered(reply: Answers | Submission, selected: list[str]) -> list[str]:
    if len(selected) == 1:
        return selected
    if isinstance(reply, Answers):
        raise UsageError(f"A reply in markers is for one document, not {len(selected)}. Name the file.")
    paths = list(dict.fromkeys(submitted_path(entry.path) for entry in reply.documents))
    given = {composed(path): path for path in selected}
    if unknown := set(paths).difference(given):
        raise ReplyError(f"{min(unknown)} is not among the documents given. Check its path from the root.")
    return [given[path] for path in paths]


@dataclass
class _Applier:
    finisher: Finisher
    by: str
    pinned: Document | None
    chosen: str | None
    body_lines: bool
    fresh: bool
    dry_run: bool

    def apply(self, document: Document, text: str, parsed: list[Answers | Submission]) -> DocumentResult:
        workspace = self.finisher.workspace
        self.finisher.require_sidecar_rubric(document)
        answers, *others = (answers_for(it, document.path, workspace.rubric(document).id) for it in parsed)
        saved = plan_answered(workspace, document, answers.plan_id, self.chosen, self.pinned)
        if self.pinned and saved is None:
            # Refuses a reference that fits none of the documents, as `plan` would have.
            make_chooser(workspace, References(pinned=workspace.root / self.pinned.path), 0)
        judgement, outcome = self._judgement(document, answers, saved)
        for other in others:
            if _gist(self._judgement(document, other, saved)[0]) != _gist(judgement):
                raise ReplyError("its two forms differ in levels or findings. Give only the right one.")
        if outcome.error:
            self.finisher.problems.append(Problem.of(document.path, outcome.error))
        record = workspace.store.get(document)
        if not self.dry_run:
            record = workspace.store.put(document, workspace.grade(document, judgement), judgement)
            judgement = judgement if outcome.error else record.judgement
            with suppress(FileError):
                name = saved.id if saved else document.text_hash
                workspace.runs.save_replies(document.name, name, [(Request(name, ""), text)])
                if saved:
                    workspace.runs.mark_answered(saved)
        return self.finisher.finish(document, judgement, record, "judged")

    def _judgement(
        self, document: Document, answers: Answers, saved: SavedPlan | None
    ) -> tuple[Judgement, Outcome]:
        workspace = self.finisher.workspace
        # The judge counted lines in the file as it was planned. An inline grade may have moved them since.
        # A further reply that names no plan was written from the file as it is now.
        to_the_plan = saved and (answers.plan_id or self.chosen or not saved.answered)
        text = saved.text if saved and to_the_plan else document.text
        as_planned = document if text == document.text else Document(document.path, text)
        stored = None if self.fresh or (saved and saved.fresh) else last_grade(workspace, document)
        earlier = earlier_findings(workspace, as_planned, stored.judgement if stored else None)
        if saved:
            answers = _renumbered(
                answers, [it.message for it in saved.earlier], [it.message for it in earlier]
            )
        if self.body_lines:
            answers = _from_body_lines(answers, as_planned)
        pinned = self.pinned if self.pinned and self.pinned.path != document.path else None
        conditions = saved.conditions if saved else conditions_for(workspace, document, pinned)
        plan = make_plan(workspace, as_planned, workspace.reference_of(conditions), earlier)
        outcome = accept(plan, answers)
        judgement, _ = conclude(
            plan,
            outcome,
            replace(conditions, judge=self.by),
            same_text=bool(stored and stored.current),
            trusted=workspace.is_trusted(self.by),
        )
        return replace(judgement, findings=relocate(judgement.findings, document)), outcome


def _gist(judgement: Judgement) -> object:
    return judgement.levels, sorted((it.viewpoint, it.severity, it.message) for it in judgement.findings)


def _renumbered(reply: Answers, planned: list[str], current: list[str]) -> Answers:
    """Another reply may have been applied since the plan numbered the earlier findings."""
    if planned == current:
        return reply
    number = {old: current.index(it) + 1 for old, it in enumerate(planned, 1) if it in current}
    answers = (
        replace(it, resolved=tuple(number[n] for n in it.resolved if n in number)) for it in reply.answers
    )
    return replace(reply, answers=tuple(answers))


def _from_body_lines(reply: Answers, document: Document) -> Answers:
    answers = []
    for answer in reply.answers:
        claims = tuple(replace(it, line=it.line and file_line(document, it.line)) for it in answer.claims)
        answers.append(replace(answer, claims=claims))
    return replace(reply, answers=tuple(answers))

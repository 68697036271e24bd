"""Judging one document: its rounds, then the second opinion, each stored as it finishes."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

import msgspec

from tehon.documents.document import Document
from tehon.errors import FileError, JudgeUnavailable, TehonError
from tehon.files import digest
from tehon.grades.grade import Conditions, Judgement, ReferenceView
from tehon.grades.history import differences
from tehon.judges.protocol import Usage
from tehon.judging.asker import Asker
from tehon.judging.conclude import conclude
from tehon.judging.consult import consult, estimate
from tehon.plans.plan import Plan
from tehon.records.record import Record
from tehon.workflows.earlier import earlier_findings, last_grade
from tehon.workflows.preparing import conditions_for, make_plan
from tehon.workflows.workspace import Workspace


@dataclass
class Judged:
    """One document's progress. `last` holds the findings so far, which may be from an earlier text."""

    document: Document
    references: list[Document]
    last: Judgement | None = None
    record: Record | None = None
    judgement: Judgement | None = None
    asked: bool = False
    error: TehonError | None = None
    joint_failure: str = ""


@dataclass
class Rounds:
    """Called from several threads. They share the workspace under a lock, and wait for judges outside it."""

    workspace: Workspace
    first: Asker
    second: Asker | None
    view: ReferenceView | None
    fresh: bool
    lock: threading.Lock = field(default_factory=threading.Lock)

    def judge(self, document: Document, references: list[Document]) -> Judged:
        state = Judged(document, references)
        try:
            with self.lock:
                remaining = self._resume(state)
            for asker, number, reference in remaining:
                if state.error is None and self._is_due(state, asker):
                    self._step(state, asker, number, reference)
        except FileError as error:
            state.error = error
        return state

    def estimate(self, document: Document, references: list[Document]) -> Usage:
        """The most that would be sent, if every answer holds at once."""
        state = Judged(document, references)
        due = [step for step in self._resume(state) if self._is_due(state, step[0]) or not state.judgement]
        plans = ((self._plan(state, asker, reference)[0], asker) for asker, _, reference in due)
        return sum((estimate(plan, asker, self.view) for plan, asker in plans), Usage())

    def _resume(self, state: Judged) -> list[tuple[Asker, int, Document | None]]:
        """The steps after the last one whose grade is already stored."""
        references: list[Document | None] = [*state.references] or [None]
        steps = [(self.first, number, reference) for number, reference in enumerate(references, 1)]
        steps += [(self.second, 1, references[0])] if self.second else []
        state.record = self.workspace.store.get(state.document)
        if self.fresh:
            return steps
        stored = last_grade(self.workspace, state.document)
        state.last = stored.judgement if stored else None
        complete = state.record.judgement if state.record and state.record.score is not None else None
        for done, (asker, _, reference) in enumerate(steps, 1):
            if complete and self._matches(complete, self._conditions(state, asker, reference)):
                if self._criteria_are_open(state, asker, complete):
                    return steps[done - 1 :]
                state.judgement = complete
                return steps[done:]
        return steps

    def _criteria_are_open(self, state: Judged, asker: Asker, judgement: Judgement) -> bool:
        """A score needs no done criteria, and a reply in markers may leave them out."""
        project = self.workspace.project
        asked = project.done_criteria(state.document.path) if project and asker.judge.structured else ()
        return len(judgement.done_criteria) < len(asked)

    def _is_due(self, state: Judged, asker: Asker) -> bool:
        if asker is self.first:
            return not (state.judgement and state.judgement.settled)
        with self.lock:
            return self.workspace.grade(state.document, state.judgement).verdict == "pass"

    def _conditions(self, state: Judged, asker: Asker, reference: Document | None) -> Conditions:
        return conditions_for(
            self.workspace, state.document, reference, asker.judge.name, asker.judge.identity
        )

    def _matches(self, judgement: Judgement, conditions: Conditions) -> bool:
        view = judgement.conditions.reference_view
        return not differences(judgement.conditions, conditions, view=False) and (
            view is None or self.view in (None, view)
        )

    def _plan(
        self, state: Judged, asker: Asker, reference: Document | None
    ) -> tuple[Plan, Conditions, Judgement | None]:
        """The plan, its conditions, and the answers that an interrupted run got under them."""
        earlier = earlier_findings(self.workspace, state.document, state.last)
        plan = make_plan(self.workspace, state.document, reference, earlier)
        conditions = self._conditions(state, asker, reference)
        if not (state.last and self._matches(state.last, conditions)):
            return plan, conditions, None
        answered = state.last.levels
        open_viewpoints = tuple(it for it in plan.viewpoints if it.id not in answered)
        if not (open_viewpoints or self._criteria_are_open(state, asker, state.last)):
            return plan, conditions, None
        decided = {it.id for it in state.last.done_criteria}
        criteria = tuple(it for it in plan.criteria if it.id not in decided)
        return replace(plan, viewpoints=open_viewpoints, criteria=criteria), conditions, state.last

    def _step(self, state: Judged, asker: Asker, number: int, reference: Document | None) -> None:
        document = state.document
        with self.lock:
            plan, conditions, begun = self._plan(state, asker, reference)
        outcome = consult(plan, asker, self.view)
        state.asked, state.error = True, outcome.error
        state.joint_failure = state.joint_failure or outcome.joint_failure
        same_text = bool(state.last and state.last.conditions.text_hash == document.text_hash)
        judgement, added = conclude(
            plan, outcome, conditions, same_text=same_text, trusted=asker.judge.trusted, begun=begun
        )
        judgement = msgspec.structs.replace(judgement, settled=number > 1 and not added)
        if outcome.exchanges:
            with suppress(FileError):  # Storing the grade comes next, and says what is wrong.
                name = f"{plan.id}-{digest(asker.judge.identity, asker.salt)[:6]}"
                self.workspace.runs.save_replies(document.name, name, outcome.exchanges)
        complete = len(judgement.levels) == len(plan.rubric.judged)
        if not complete and (state.judgement or not (judgement.levels or added)):
            return
        state.judgement = state.last = judgement
        cut_short = not judgement.levels or isinstance(outcome.error, JudgeUnavailable)
        if cut_short and not complete and len(outcome.material.parts) > 1:
            # Stored, its findings would change the next run's requests, and void the replies so far.
            return
        with self.lock:
            state.record = self.workspace.store.put(
                document, self.workspace.grade(document, judgement), judgement
            )
            if complete:
                state.judgement = state.record.judgement

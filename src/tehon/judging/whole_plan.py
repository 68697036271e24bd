"""Asking an agent: the whole plan at once, answered in markers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tehon.answers.answer import Answers, require_exactly
from tehon.answers.reply import answers_for, parse_reply
from tehon.answers.verify import Verifier
from tehon.errors import JudgeError, ReplyError, ReplyPending
from tehon.files import digest
from tehon.grades.grade import ReferenceView
from tehon.judges.protocol import Request
from tehon.judging.asker import Asker
from tehon.judging.outcome import Outcome
from tehon.plans.markdown import embedded, fit_embedded
from tehon.plans.material import Material
from tehon.plans.parts import Part
from tehon.plans.plan import Plan
from tehon.wording import say


def accept(plan: Plan, reply: Answers, part: Part | None = None, verifier: Verifier | None = None) -> Outcome:
    """The verified answers of a whole reply, or a `ReplyError`."""
    require_exactly(reply, [it.id for it in plan.viewpoints], [it.id for it in plan.criteria])
    verifier = verifier or Verifier(plan)
    within = range(part.line, part.end + 1) if part else None
    answers = [verifier.verify(answer, within) for answer in reply.answers]
    outcome = Outcome(answers=answers, criteria=list(reply.criteria))
    if failed := [answer for answer in answers if answer.level is None]:
        names = ", ".join(answer.viewpoint for answer in failed)
        outcome.error = JudgeError(f"left unjudged: {names}, as {failed[0].problem} Ask again.")
    return outcome


@dataclass
class WholePlan:
    plan: Plan
    context_size: int
    view: ReferenceView | None

    def __post_init__(self) -> None:
        self.material: Material = fit_embedded(self.plan, self.context_size, self.view)
        self._verifier = Verifier(self.plan)

    def requests(self) -> Iterator[Request]:
        """What is sent if every reply holds at once."""
        return (self._request(self.plan, part) for part in self.material.parts)

    def run(self, asker: Asker, outcome: Outcome) -> None:
        for part in self.material.parts:
            try:
                self._answer(asker, outcome, part)
            except ReplyPending as pending:  # Hand over every part now, not one a run.
                outcome.error = pending

    def _answer(self, asker: Asker, outcome: Outcome, part: Part) -> None:
        plan, refusal = self.plan, ""
        sent: list[Request] = []
        attempts = 1 if asker.keeps_replies else 2
        for attempt in range(1, attempts + 1):
            last = attempt == attempts
            request = self._request(plan, part, asker.salt, refusal)
            sent.append(request)
            text = asker.ask(request)
            outcome.exchanges.append((request, text))
            try:
                got = self._read(plan, text, part)
            except ReplyError as error:
                if last:
                    asker.forget(sent[-1:] if plan is not self.plan else sent)
                    raise ReplyError(f"the reply to plan {request.id} is refused: {error}") from error
                refusal = str(error)
                continue
            outcome.criteria += got.criteria
            outcome.answers += [it for it in got.answers if last or it.level is not None]
            if not got.error:
                return
            if last:
                asker.forget(sent)
                outcome.error = got.error
                return
            failed = {it.viewpoint: it.dropped for it in got.answers if it.level is None}
            outcome.dropped += sum(failed.values())
            again = tuple(it for it in plan.viewpoints if it.id in failed)
            plan, refusal = replace(plan, viewpoints=again, criteria=()), str(got.error)

    def _read(self, plan: Plan, text: str, part: Part) -> Outcome:
        reply = answers_for(parse_reply(text), plan.document.path, plan.rubric.id)
        if reply.plan_id not in (None, plan.id):
            raise ReplyError(f"it answers the plan {reply.plan_id}, not {plan.id}. Answer this plan.")
        return accept(plan, reply, part, self._verifier)

    def _request(self, plan: Plan, part: Part, salt: str = "", refusal: str = "") -> Request:
        text = embedded(plan, self.material, part)
        if refusal:
            text += f"\n{say(plan.language, 'plan.refused', reason=refusal)}\n"
        distinct = digest(salt, part.text, self.material.reference)[:6]
        return Request(f"{plan.id}-{distinct}", text, encoding=plan.encoding)

"""Asking a structured judge: one viewpoint a request, in sequence, so that its prompt cache is used."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from tehon.answers.answer import Answer
from tehon.answers.structured import answer_schema, bounds_for, line_choices, parse_structured
from tehon.answers.verify import Verified, Verifier
from tehon.errors import JudgeError, ReplyError
from tehon.grades.grade import CriterionAnswer, ReferenceView
from tehon.judges.protocol import ReplyCut, Request
from tehon.judging.asker import Asker
from tehon.judging.outcome import Outcome
from tehon.plans.chat import fit_chat, questions, shared_text
from tehon.plans.material import Material
from tehon.plans.parts import Part
from tehon.plans.plan import Plan
from tehon.plans.text import tokens

_ATTEMPTS = 3


@dataclass
class ByViewpoint:
    plan: Plan
    context_size: int
    view: ReferenceView | None

    def __post_init__(self) -> None:
        self._bounds = bounds_for(self.context_size)
        self._questions = questions(self.plan, self.context_size)
        self.material: Material = fit_chat(self.plan, self.context_size, self._exchange_tokens(), self.view)
        self._shared = {
            part.number: shared_text(self.plan, self.material, part, self.context_size)
            for part in self.material.parts
        }
        self._verifier = Verifier(self.plan)
        # Set by the first answer that misquotes: from then on the judge picks among the document's lines.
        self._picks_lines = False

    def requests(self) -> Iterator[Request]:
        """What is sent if every answer holds at once."""
        return (self._request(part, name) for part in self.material.parts for name in self._questions)

    def run(self, asker: Asker, outcome: Outcome) -> None:
        criteria = {criterion.id for criterion in self.plan.criteria}
        failed: dict[str, str] = {}
        for part in self.material.parts:
            names = [name for name in self._questions if name not in failed]
            for answer in self._answers(asker, outcome, part, names):
                name = answer.viewpoint
                if answer.level is None:
                    failed[name] = answer.problem
                if name not in criteria:
                    outcome.answers.append(answer)
                elif answer.level is not None:
                    reason = next((it.message for it in answer.findings if it.severity != "note"), "")
                    outcome.criteria.append(
                        CriterionAnswer(name, "unsatisfied" if reason else "satisfied", reason)
                    )
        if failed:
            raise JudgeError(
                f"{asker.judge.name} gave no usable answer for {', '.join(failed)}: "
                f"{next(iter(failed.values()))} A rerun asks only for those."
            )

    def _answers(self, asker: Asker, outcome: Outcome, part: Part, names: list[str]) -> Iterator[Verified]:
        return (self._answer(asker, outcome, part, name) for name in names)

    def _answer(self, asker: Asker, outcome: Outcome, part: Part, name: str) -> Verified:
        sent: list[Request] = []
        answer = Verified(name, None)
        tightest = False
        while answer.level is None and len(sent) < _ATTEMPTS:
            outcome.dropped += answer.dropped
            request = self._request(part, name, tightest=tightest)
            if request in sent:
                if tightest:
                    break
                tightest = True
                request = self._request(part, name, tightest=True)
            sent.append(request)
            try:
                text = asker.ask(request)
                outcome.exchanges.append((request, text))
                answer = self._verified(parse_structured(text, name), part)
            except (ReplyCut, ReplyError) as error:
                answer = Verified(name, None, problem=str(error).removesuffix(" Ask again."))
                tightest = True
        if answer.level is None:
            asker.forget(sent)
        return answer

    def _verified(self, answer: Answer, part: Part) -> Verified:
        verified = self._verifier.verify(answer, range(part.line, part.end + 1))
        self._picks_lines |= verified.level is None or verified.dropped > 0
        own = {n for n, it in enumerate(self.plan.earlier, 1) if it.viewpoint == answer.viewpoint}
        return replace(verified, resolved=tuple(own.intersection(verified.resolved)))

    def _exchange_tokens(self) -> int:
        return max(map(tokens, self._questions.values()), default=0) + self._bounds.tokens

    def _request(self, part: Part, name: str, *, tightest: bool = False) -> Request:
        bounds = bounds_for(self.context_size, tightest=tightest)
        lines = self.plan.document.visible[part.line - 1 : part.end]
        choices = line_choices(lines, bounds) if self._picks_lines else ()
        return Request(
            self.plan.id,
            self._questions[name],
            self._shared[part.number],
            answer_schema(bounds, choices, earlier=len(self.plan.earlier)),
            bounds.tokens,
        )

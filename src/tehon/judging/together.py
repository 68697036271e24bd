"""Asking a structured judge all viewpoints in one request, and singly only those that it leaves open."""

from collections.abc import Iterator

from tehon.answers.structured import answer_schema, joint_schema, parse_joint
from tehon.answers.verify import Verified
from tehon.errors import ContextOverflow, JudgeError, JudgeUnavailable, ReplyError
from tehon.judges.protocol import Request
from tehon.judging.asker import Asker
from tehon.judging.by_viewpoint import ByViewpoint
from tehon.judging.outcome import Outcome
from tehon.plans.chat import joint_question
from tehon.plans.parts import Part
from tehon.plans.text import tokens

# Most viewpoints have few findings, so a joint answer gets the room of this many full ones.
_ROOM = 3


class Together(ByViewpoint):
    def requests(self) -> Iterator[Request]:
        return map(self._joint_request, self.material.parts)

    def _answers(self, asker: Asker, outcome: Outcome, part: Part, names: list[str]) -> Iterator[Verified]:
        if not names:
            return
        request = self._joint_request(part)
        got = self._that_hold(asker, outcome, request, part, names)
        yield from got.values()
        # If it came to nothing, a resumed run skips it, but only once the judge has shown that it works.
        if in_doubt := not got:
            asker.forget([request])
        for answer in super()._answers(asker, outcome, part, [name for name in names if name not in got]):
            if in_doubt and answer.level is not None:
                asker.keep(request, "")
                in_doubt = False
            yield answer

    def _that_hold(
        self, asker: Asker, outcome: Outcome, request: Request, part: Part, names: list[str]
    ) -> dict[str, Verified]:
        try:
            if not (text := asker.ask(request)):
                return {}
            outcome.exchanges.append((request, text))
            answers = [self._verified(answer, part) for answer in parse_joint(text, names)]
        except (JudgeUnavailable, ContextOverflow):
            raise
        except (JudgeError, ReplyError) as error:  # Smaller requests may succeed, or else say what is wrong.
            outcome.joint_failure = str(error)
            return {}
        outcome.dropped += sum(it.dropped for it in answers if it.level is None)
        got = {it.viewpoint: it for it in answers if it.level is not None}
        if not got:
            outcome.joint_failure = "no answer in the reply was well formed and quoted the document."
        return got

    def _exchange_tokens(self) -> int:
        return tokens(joint_question(self.plan, self._questions)) + self._bounds.tokens * _ROOM

    def _joint_request(self, part: Part) -> Request:
        """It asks the same whatever became of earlier parts, so that a rerun finds its reply in the cache."""
        return Request(
            self.plan.id,
            joint_question(self.plan, self._questions),
            self._shared[part.number],
            joint_schema([*self._questions], answer_schema(self._bounds, earlier=len(self.plan.earlier))),
            self._bounds.tokens * _ROOM,
            joint=True,
        )

"""What a reply says, before any of it is believed."""

import re
from collections.abc import Collection, Sequence

from msgspec import Struct

from tehon.errors import ReplyError
from tehon.findings import Severity
from tehon.grades.grade import CriterionAnswer

MAX_REPLY = 2**21
MAX_FINDINGS = 500
_THINKING = re.compile(r"[ \t]*(?:<(think|thinking|thought|reasoning)>|Thinking\.\.\.$)")
_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|thought|reasoning)>|^\.\.\.done thinking\.")
_QUOTING = re.compile(r'\b(?:FINDING|QUOTE)\b|"\s*:')


class Claim(Struct, frozen=True):
    """A finding as the judge gave it."""

    severity: Severity
    message: str
    line: int | None = None
    quotes: tuple[str, ...] = ()
    contradiction: bool = False


class Answer(Struct, frozen=True):
    """`level` is None where the findings are to decide it, `support` where the reply quotes none.

    `resolved` holds numbers of the plan's earlier findings, from 1.
    """

    viewpoint: str
    level: int | None
    claims: tuple[Claim, ...] = ()
    support: str | None = None
    resolved: tuple[int, ...] = ()
    # Its line in the reply, for messages.
    at: int | None = None

    @property
    def place(self) -> str:
        return f"line {self.at}: " if self.at else ""


class Answers(Struct, frozen=True):
    """A whole reply about one document."""

    answers: tuple[Answer, ...]
    criteria: tuple[CriterionAnswer, ...] = ()
    plan_id: str | None = None


def require_exactly(reply: Answers, viewpoints: Sequence[str], criteria: Collection[str]) -> None:
    """A reply answers each of the plan's viewpoints once, and nothing else."""
    seen = set()
    for answer in reply.answers:
        if answer.viewpoint in seen:
            raise ReplyError(f"{answer.place}viewpoint `{answer.viewpoint}` is answered twice. Keep one.")
        if answer.viewpoint not in viewpoints:
            known = ", ".join(viewpoints)
            raise ReplyError(f"{answer.place}unknown viewpoint `{answer.viewpoint}`. The plan has: {known}.")
        seen.add(answer.viewpoint)
    if sum(len(answer.claims) for answer in reply.answers) > MAX_FINDINGS:
        raise ReplyError(f"it has more than the limit of {MAX_FINDINGS} findings. Keep the worst.")
    if missing := [name for name in viewpoints if name not in seen]:
        raise ReplyError(f"no answer for {', '.join(missing)}. Answer every viewpoint of the plan.")
    if reply.criteria and sorted(answer.id for answer in reply.criteria) != sorted(criteria):
        raise ReplyError(f"answer each done criterion once. The plan has: {', '.join(criteria) or 'none'}.")


def without_thinking(lines: list[str]) -> list[str]:
    """The lines with a model's thinking blanked, drafts of markers and all. Line numbers hold."""
    if sum(map(len, lines)) > MAX_REPLY:
        raise ReplyError(f"the reply is longer than the limit of {MAX_REPLY:,} characters. Shorten it.")
    kept: list[str] = []
    opened: int | None = None
    blanked = 0
    for number, line in enumerate(lines, 1):
        if opened is None and _THINKING.match(line):
            opened = number
        end = _THOUGHT_ENDS.search(line)
        if end and opened is None and not _QUOTING.search(line, 0, end.start()):
            # Some chat templates put the opening tag in the prompt.
            kept[blanked:] = [""] * (len(kept) - blanked)
            opened, blanked = number, len(kept)
        if end and opened is not None:
            opened, line = None, line[end.end() :]
        kept.append(line if opened is None else "")
    if opened is not None:
        raise ReplyError(f"line {opened}: the thinking never ends, so the reply was cut. Ask again.")
    return kept

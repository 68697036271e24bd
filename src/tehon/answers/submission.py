"""Replies as JSON: a GradeSubmission, which may cover several documents."""

import re
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from tehon.answers.answer import Answer, Answers, Claim
from tehon.errors import ReplyError
from tehon.findings import Severity
from tehon.grades.arithmetic import level_cap
from tehon.grades.grade import CriterionAnswer, Judgement
from tehon.rubrics.rubric import Level

T = TypeVar("T")
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_FENCED_OBJECT = re.compile(r"^[ \t]*```.*\n\s*\{", re.MULTILINE)


class _Finding(Struct, frozen=True, omit_defaults=True):
    severity: Severity
    message: Annotated[str, Meta(pattern=r"\S")]
    line: Annotated[int, Meta(ge=1)] | None = None
    quote: str | None = None


class _Viewpoint(Struct, frozen=True):
    id: str
    level: Level
    findings: tuple[_Finding, ...] = ()


class Submitted(Struct, frozen=True, omit_defaults=True):
    path: str
    viewpoints: tuple[_Viewpoint, ...]
    done_criteria: tuple[CriterionAnswer, ...] = ()
    plan: str | None = None


class Submission(Struct, frozen=True, kw_only=True):
    rubric: str | None = None
    documents: Annotated[tuple[Submitted, ...], Meta(min_length=1)]


def decode_json(lines: list[str], shape: type[T]) -> T:
    """The first code fence if there is one, and in it the first { to the last }."""
    text = "\n".join(lines)
    start, end = 0, len(text)
    if (opening := _FENCE.search(text)) and (closing := _FENCE.search(text, opening.end())):
        start, end = opening.end(), closing.start()
        if other := _FENCED_OBJECT.search(text, closing.end()):  # The first may be a draft.
            place = 1 + text.count("\n", 0, other.start())
            raise ReplyError(f"line {place}: a second JSON object. Give only the right one.")
    start, end = text.find("{", start, end), text.rfind("}", start, end)
    if not 0 <= start < end:
        raise ReplyError("the reply holds neither [VIEWPOINT] markers nor a JSON object. Ask again.")
    data = text[start : end + 1].encode(errors="replace")
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.DecodeError as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        place = 1 + text.count("\n", 0, start) + (data.count(b"\n", 0, int(byte[1])) if byte else 0)
        raise ReplyError(f"line {place}: {error}. Mend the JSON, or ask again.") from error
    except RecursionError as error:
        raise ReplyError("the JSON nests too deeply. Ask again.") from error


def answers_in(submitted: Submitted) -> Answers:
    answers = []
    for viewpoint in submitted.viewpoints:
        if viewpoint.level > (cap := level_cap(viewpoint.findings)):
            cause = f"`{viewpoint.id}` has level {viewpoint.level}, but its findings allow {cap}"
            raise ReplyError(f"{cause}. Lower the level.")
        claims = tuple(
            Claim(it.severity, it.message, it.line, (it.quote,) if it.quote else ())
            for it in viewpoint.findings
        )
        answers.append(Answer(viewpoint.id, viewpoint.level, claims))
    return Answers(tuple(answers), submitted.done_criteria, submitted.plan)


def submitted_from(path: str, judgement: Judgement) -> Submitted:
    viewpoints = []
    for name, level in judgement.levels.items():
        own = (it for it in judgement.findings if it.viewpoint == name)
        # The quote finds the line again when an inline grade has moved it.
        findings = tuple(_Finding(it.severity, it.message, it.line, it.quote or None) for it in own)
        viewpoints.append(_Viewpoint(name, level, findings))
    return Submitted(path, tuple(viewpoints), judgement.done_criteria)

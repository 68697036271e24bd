"""A viewpoint's answer as bounded JSON. The level is not asked for: the findings decide it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert

from tehon.answers.answer import MAX_FINDINGS, Answer, Claim, without_thinking
from tehon.answers.submission import decode_json
from tehon.documents.document import split_lines
from tehon.findings import SEVERITIES, Severity
from tehon.plans.text import unpadded

_TYPES = ("defect", "contradiction")
# What hosted APIs allow in an enum: this many values, this many characters, and no quotation mark.
_MOST_CHOICES = 1000
_CHOICE_CHARACTERS = 15_000
_NOT_IN_A_CHOICE = re.compile(r'["\\\x00-\x1f]')


class Bounds(Struct, frozen=True):
    """The most that one answer may hold, and the tokens kept free for it."""

    findings: int
    quote: int
    message: int
    tokens: int
    # Whether a finding may rest on two passages. No schema can make those two differ.
    contradictions: bool = True


_BOUNDS_BY_CONTEXT = (
    (32_000, Bounds(6, 120, 400, 4096)),
    (16_000, Bounds(3, 80, 240, 1500)),
    (0, Bounds(2, 50, 140, 640)),
)


def bounds_for(context_size: int, *, tightest: bool = False) -> Bounds:
    bounds = next(bounds for least, bounds in _BOUNDS_BY_CONTEXT if context_size >= least)
    return Bounds(1, 30, 80, bounds.tokens, contradictions=False) if tightest else bounds


class _Finding(Struct, frozen=True):
    quote: str
    message: Annotated[str, Meta(pattern=r"\S")]
    severity: Severity
    contradicts: str = ""
    type: str = "defect"


class _Answer(Struct, frozen=True):
    evidence: str
    findings: Annotated[tuple[_Finding, ...], Meta(max_length=MAX_FINDINGS)]
    resolved: tuple[int, ...] = ()


def answer_schema(bounds: Bounds, choices: Sequence[str] = (), *, earlier: int = 0) -> dict[str, Any]:
    """With `choices`, every quote is one of them, and so real by construction.

    `earlier` is the number of earlier findings, which the answer may declare resolved.
    """
    quote = {"$ref": "#/$defs/line"} if choices else {"type": "string", "maxLength": bounds.quote}
    second_passage = {
        "type": {"type": "string", "enum": list(_TYPES)},
        "contradicts": {"anyOf": [{"type": "string", "enum": [""]}, quote]} if choices else quote,
    }
    finding = _object(
        quote=quote,
        **(second_passage if bounds.contradictions else {}),
        message={"type": "string", "minLength": 2, "maxLength": bounds.message},
        severity={"type": "string", "enum": list(SEVERITIES)},
    )
    number = {"type": "integer", "minimum": 1, "maximum": earlier}
    schema = _object(
        evidence=quote,
        findings={"type": "array", "maxItems": bounds.findings, "items": finding},
        **({"resolved": {"type": "array", "maxItems": min(earlier, 20), "items": number}} if earlier else {}),
    )
    return schema | {"$defs": {"line": {"type": "string", "enum": list(choices)}}} if choices else schema


def joint_schema(names: Sequence[str], answer: dict[str, Any]) -> dict[str, Any]:
    """An answer under each name."""
    return _object(**{name: {"$ref": "#/$defs/answer"} for name in names}) | {"$defs": {"answer": answer}}


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def line_choices(lines: Sequence[str], bounds: Bounds) -> list[str]:
    """The start of each line that has words."""
    runs = (max(_NOT_IN_A_CHOICE.split(unpadded(line).strip()), key=len).strip() for line in lines)
    worded = [run for run in runs if re.search(r"\w", run)]
    worded = worded[:: len(worded) // _MOST_CHOICES + 1]
    width = min(bounds.quote, _CHOICE_CHARACTERS // max(len(worded), 1))
    return list(dict.fromkeys(run[:width].rstrip() for run in worded))


def parse_structured(text: str, viewpoint: str) -> Answer:
    return _as_answer(decode_json(without_thinking(split_lines(text)), _Answer), viewpoint)


def parse_joint(text: str, names: Sequence[str]) -> Iterator[Answer]:
    """Those that are there and well formed. One broken answer does not spoil the others."""
    given = decode_json(without_thinking(split_lines(text)), dict[str, Any])
    for name in names:
        with suppress(ValidationError):
            yield _as_answer(convert(given.get(name), _Answer), name)


def _as_answer(answer: _Answer, viewpoint: str) -> Answer:
    claims = []
    for it in answer.findings:
        contradiction = it.type == "contradiction"
        quotes = (it.quote, it.contradicts) if contradiction else (it.quote,)
        claims.append(Claim(it.severity, it.message, None, quotes, contradiction))
    return Answer(viewpoint, None, tuple(claims), answer.evidence, answer.resolved)

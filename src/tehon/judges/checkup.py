"""One small question, to see that a judge answers and keeps to a format."""

import re
import time

import msgspec
from msgspec import Struct

from tehon.judges.protocol import Judge, ReplyCut, Request, Usage

_SHARED = "You are checking a short document. Its only line is:\n\nRestart the server. サーバーを再起動する。"
_LINES = ["Restart the server.", "サーバーを再起動する。"]
_SCHEMA = {
    "type": "object",
    "properties": {"quote": {"$ref": "#/$defs/line"}, "level": {"type": "integer", "enum": [0, 1, 2, 3, 4]}},
    "required": ["quote", "level"],
    "additionalProperties": False,
    "$defs": {"line": {"type": "string", "enum": _LINES}},
}
_STRUCTURED = Request(
    "checkup",
    'Answer in JSON, with "quote" (one sentence of the document) and "level" (its clarity, from 0 to 4).',
    _SHARED,
    _SCHEMA,
    max_tokens=200,
)
_MARKED = Request(
    "checkup", f'{_SHARED}\n\nRate its clarity from 0 to 4. Reply with one line: "LEVEL:", then the digit.\n'
)


class Checkup(Struct, frozen=True):
    name: str
    context_size: int | None
    seconds: float
    kept_format: bool
    usage: Usage
    trusted: bool


class _Answer(Struct, forbid_unknown_fields=True):
    quote: str
    level: int


def check(judge: Judge) -> Checkup:
    """Raises the `JudgeError` of a judge that does not answer."""
    started = time.perf_counter()
    try:
        reply = judge.ask(_STRUCTURED if judge.structured else _MARKED)
        kept, usage = (_keeps_schema if judge.structured else _keeps_markers)(reply.text), reply.usage
    except ReplyCut:  # it answers, but rambles
        kept, usage = False, Usage(requests=1)
    seconds = time.perf_counter() - started
    # Asked last: some servers tell the size only once the model is loaded.
    return Checkup(judge.name, judge.context_size(), seconds, kept, usage, judge.trusted)


def _keeps_schema(text: str) -> bool:
    try:
        answer = msgspec.json.decode(text, type=_Answer)
    except msgspec.DecodeError:
        return False
    return answer.quote in _LINES and 0 <= answer.level <= 4


def _keeps_markers(text: str) -> bool:
    return re.search(r"LEVEL\W{1,8}[0-4]\b", text, re.IGNORECASE) is not None

"""The parts of an OpenAI chat completion that are read."""

import re
from typing import Annotated, Any

from msgspec import Meta, Struct

from tehon.judges.protocol import Usage

_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>\s*|\Z)", re.DOTALL)


class _Details(Struct, frozen=True):
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None


class _Counts(Struct, frozen=True):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Message(Struct, frozen=True):
    content: str | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(Struct, frozen=True):
    message: _Message
    finish_reason: str | None = None


class Completion(Struct, frozen=True):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Counts | None = None

    def counted(self) -> Usage:
        counts = self.usage or _Counts()
        cached = (counts.prompt_tokens_details or _Details()).cached_tokens
        return Usage(1, counts.prompt_tokens or 0, cached or 0, counts.completion_tokens or 0)

    def shows_thinking(self) -> bool:
        message, details = self.choices[0].message, (self.usage or _Counts()).completion_tokens_details
        hidden = (details and details.reasoning_tokens) or not message.content
        return bool(
            hidden or message.reasoning or message.reasoning_content or _THOUGHTS.match(message.content or "")
        )

    def answer(self) -> str:
        return _THOUGHTS.sub("", self.choices[0].message.content or "")

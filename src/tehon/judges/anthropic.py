"""Anthropic's Messages API."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from tehon.errors import JudgeError
from tehon.judges import wire
from tehon.judges.api import THINKING_TOKENS, ApiJudge, parse
from tehon.judges.endpoint import parse_endpoint, read_key
from tehon.judges.protocol import Reply, Request, Usage
from tehon.judges.settings import Setup

if TYPE_CHECKING:
    import anthropic

HOSTED = "https://api.anthropic.com"


class _Model(Struct, frozen=True):
    max_input_tokens: int | None = None
    max_tokens: int | None = None


class _Block(Struct, frozen=True):
    type: str
    text: str = ""


class _Counts(Struct, frozen=True):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None

    def counted(self) -> Usage:
        cached = self.cache_read_input_tokens or 0
        prompt = (self.input_tokens or 0) + (self.cache_creation_input_tokens or 0) + cached
        return Usage(1, prompt, cached, self.output_tokens or 0)


class _Message(Struct, frozen=True):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Counts = _Counts()


class AnthropicJudge(ApiJudge["anthropic.Anthropic"]):
    def __init__(self, setup: Setup) -> None:
        url = setup.settings.base_url or os.environ.get("ANTHROPIC_BASE_URL") or HOSTED
        hosted = url.rstrip("/").removesuffix("/v1") == HOSTED
        key = read_key(setup.settings.api_key_env, "ANTHROPIC_API_KEY", required=url.startswith(HOSTED))
        super().__init__("anthropic", setup, parse_endpoint(url, key, without="/v1"), hosted=hosted)

    def _connect(self, options: dict[str, Any]) -> "anthropic.Anthropic":
        import anthropic

        return anthropic.Anthropic(
            base_url=self._endpoint.url,
            api_key=self._endpoint.key or "none",
            max_retries=0,
            timeout=options["timeout"],
            http_client=anthropic.DefaultHttpxClient(**options),
        )

    def _learn_context_size(self) -> int | None:
        return self._described().max_input_tokens or None

    def _described(self) -> _Model:
        def describe() -> _Model:
            # A gateway may offer messages only. A wrong name or key shows again at the first question.
            with suppress(wire.Refusal, wire.Junk):
                raw = self._send(lambda client: client.models.with_raw_response.retrieve(self._model))
                return parse(raw.http_response.content, _Model)
            return _Model()

        return self._once("model", describe)

    def _exchange(self, request: Request) -> Reply:
        limit = request.max_tokens + THINKING_TOKENS
        limit = min(limit, self._described().max_tokens or limit)
        body = {"model": self._model, "max_tokens": limit, **_prompt(request)}
        # Naming the timeout stops the client from insisting on a stream when the limit is high.
        raw = self._send(lambda c: c.messages.with_raw_response.create(**body, timeout=c.timeout))
        message = parse(raw.http_response.content, _Message)
        usage = message.usage.counted()
        if message.stop_reason == "max_tokens":
            raise self._cut(f"the {limit}-token limit", usage)
        if message.stop_reason == "model_context_window_exceeded":
            raise self._cut("the limit of its context", usage)
        if message.stop_reason == "refusal":
            raise JudgeError(f"{self._who} declined to answer. Try another model.")
        text = "".join(block.text for block in message.content if block.type == "text")
        return Reply(text, usage)


def _prompt(request: Request) -> dict[str, Any]:
    from anthropic import transform_schema

    body: dict[str, Any] = {"messages": [{"role": "user", "content": request.question}]}
    if request.shared:
        # Writing to the cache costs extra, and a joint request is seldom followed by another.
        cached = {} if request.joint else {"cache_control": {"type": "ephemeral"}}
        body["system"] = [{"type": "text", "text": request.shared, **cached}]
    if request.schema:
        # This moves the bounds that the API refuses into descriptions.
        body["output_config"] = {
            "format": {"type": "json_schema", "schema": transform_schema(request.schema)}
        }
    return body

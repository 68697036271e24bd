"""Ollama's own API, which can set the context size and refuse a prompt that overflows it."""

import json
import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from tehon.errors import ContextOverflow
from tehon.judges import wire
from tehon.judges.api import THINKING_TOKENS, ApiJudge, messages
from tehon.judges.endpoint import parse_endpoint, read_key
from tehon.judges.protocol import Reply, Request, Usage
from tehon.judges.settings import Setup

if TYPE_CHECKING:
    import httpx
    import ollama

# Memory grows with the context: this much takes about 2 GB beside an 8B model.
LAPTOP_CONTEXT = 16_384
# Ollama stops an answer that repeats one token: older ones leave it not `done`, newer ones send an error.
_REPETITION = "the server's limit on repetition"
OLLAMA_CONTEXT = 4096

T = TypeVar("T")


class _Model(Struct, frozen=True):
    trained_context: int | None
    chosen_context: int | None  # num_ctx in its Modelfile
    thinks: bool


class OllamaJudge(ApiJudge["ollama.Client"]):
    _http_module = "httpx"

    def __init__(self, setup: Setup) -> None:
        host = setup.settings.base_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1"
        key = read_key(setup.settings.api_key_env, "OLLAMA_API_KEY", required=False)
        super().__init__("ollama", setup, parse_endpoint(_url(host.strip()), key, without="/v1"))
        self._model_hint = f"Run `ollama pull {self._model}`, or check the name and the base URL."

    def _connect(self, options: dict[str, Any]) -> "ollama.Client":
        import ollama

        headers = {"Authorization": f"Bearer {self._endpoint.key}"} if self._endpoint.key else {}
        return ollama.Client(self._endpoint.url, headers=headers, auth=_forbid_cutting, **options)

    def _learn_context_size(self) -> int:
        model = self._described()
        wanted = model.chosen_context or (LAPTOP_CONTEXT if model.trained_context else OLLAMA_CONTEXT)
        return min(wanted, model.trained_context or wanted)

    def _described(self) -> _Model:
        return self._once("model", lambda: self._call(lambda client: _describe(client.show(self._model))))

    def _exchange(self, request: Request) -> Reply:
        model, context = self._described(), self.context_size() or OLLAMA_CONTEXT
        limit = request.max_tokens + (THINKING_TOKENS if model.thinks else 0)
        # Thinking models go round in circles at temperature 0.
        options = {"num_ctx": context, "num_predict": limit} | ({} if model.thinks else {"temperature": 0})
        context = min(context, model.trained_context or context)
        try:
            answer = self._call(
                lambda client: client.chat(
                    self._model, messages(request), format=request.schema, options=options
                )
            )
        except wire.Refusal as refusal:
            if "token repeat limit" in str(refusal):
                raise self._cut(_REPETITION, Usage(requests=1)) from None
            if not refusal.objects_to("context length"):
                raise
            raise self._overflow(context) from None
        usage = Usage(1, answer.prompt_eval_count or 0, 0, answer.eval_count or 0)
        # An Ollama too old to know `truncate` cuts the prompt down to the context.
        if usage.prompt_tokens >= context:
            raise self._overflow(context)
        if answer.done_reason == "length" or usage.prompt_tokens + usage.output_tokens > context:
            full = usage.output_tokens < limit
            raise self._cut(
                f"the limit of its {context}-token context" if full else f"the {limit}-token limit", usage
            )
        if not answer.done:
            raise self._cut(_REPETITION, usage)
        return Reply(answer.message.content or "", usage)

    def _call(self, call: Callable[["ollama.Client"], T]) -> T:
        try:
            return self._send(call)
        except (ValueError, TypeError, RecursionError):  # the client's parsing of a 200
            raise wire.Junk("not in the form of Ollama's API") from None

    def _overflow(self, context: int) -> ContextOverflow:
        return ContextOverflow(
            f"The prompt is too long for the {context}-token context of {self._who}. "
            "Give it a larger context.",
            context,
        )


def _url(host: str) -> str:
    """OLLAMA_HOST may leave out the scheme, the host or the port."""
    if "://" in host:
        return host
    address, slash, path = host.partition("/")
    name = "127.0.0.1" if address.startswith(":") else ""
    port = "" if re.search(r":\d+$", address) else ":11434"
    return f"http://{name}{address}{port}{slash}{path}"


def _describe(shown: "ollama.ShowResponse") -> _Model:
    info = shown.modelinfo or {}
    trained = info.get(f"{info.get('general.architecture')}.context_length")
    chosen = re.search(r"^num_ctx\s+(\d+)", shown.parameters or "", re.MULTILINE)
    thinks = "thinking" in (shown.capabilities or ())
    return _Model(int(trained) if trained else None, int(chosen[1]) if chosen else None, thinks)


def _forbid_cutting(request: "httpx.Request") -> "httpx.Request":
    """Add the two fields that the client's `chat` lacks. Without them Ollama drops text and answers 200.

    httpx's `auth` is the one public hook that may replace a request.
    """
    import httpx

    if not request.url.path.endswith("/api/chat"):
        return request
    body = json.loads(request.content) | {"truncate": False, "shift": False}
    del request.headers["Content-Length"]
    return httpx.Request(
        "POST", request.url, headers=request.headers, json=body, extensions=request.extensions
    )

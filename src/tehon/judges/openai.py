"""OpenAI's chat completions, and the many servers that copy them."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from tehon.errors import ContextOverflow, JudgeError
from tehon.judges import contexts, wire
from tehon.judges.api import THINKING_TOKENS, ApiJudge, messages, parse
from tehon.judges.completion import Completion
from tehon.judges.endpoint import parse_endpoint, read_key
from tehon.judges.protocol import Reply, Request, Usage
from tehon.judges.settings import Setup

if TYPE_CHECKING:
    import openai

HOSTED = "https://api.openai.com/v1"

_SMALLEST_CONTEXT = 1024


class OpenAIJudge(ApiJudge["openai.OpenAI"]):
    def __init__(self, setup: Setup) -> None:
        url = setup.settings.base_url or os.environ.get("OPENAI_BASE_URL") or HOSTED
        self._hosted = url.rstrip("/") == HOSTED
        key = read_key(setup.settings.api_key_env, "OPENAI_API_KEY", required=self._hosted)
        super().__init__("openai", setup, parse_endpoint(url, key), hosted=self._hosted)
        self._model_hint = "Check the model's name, and the base URL, which usually ends in /v1."
        # First guesses, corrected by what the server says.
        self._limit_field = "max_completion_tokens" if self._hosted else "max_tokens"
        self._thinks = self._hosted and not self._model.startswith(("gpt-3", "gpt-4"))
        self._takes_temperature = True

    def _connect(self, options: dict[str, Any]) -> "openai.OpenAI":
        import openai

        return openai.OpenAI(
            base_url=self._endpoint.url,
            api_key=self._endpoint.key or "none",
            max_retries=0,
            timeout=options["timeout"],
            http_client=openai.DefaultHttpxClient(**options),
        )

    def _learn_context_size(self) -> int | None:
        return None if self._hosted else contexts.offered(self._look_up, self._model)

    def _look_up(self, path: str) -> Any:
        """What the server has at `path` (from its root if that starts with a slash), or None."""
        import httpx2

        url = self._endpoint.url.removesuffix("/v1") + path if path.startswith("/") else path
        seconds = min(self._settings.timeout, wire.CONNECT_SECONDS)
        with suppress(wire.Refusal, wire.Junk, wire.Dropped, wire.TimedOut, wire.Endless):
            found = self._send_once(
                lambda c: c.get(url, cast_to=httpx2.Response, options={"timeout": seconds})
            )
            return parse(found.content, object)
        return None

    def _exchange(self, request: Request) -> Reply:
        limit = self._limit(request, contexts.most_tokens(request))
        completion = self._complete(request, limit)
        usage = completion.counted()
        if completion.choices[0].finish_reason == "length" and completion.shows_thinking():
            # Only now is it known that this model thinks, and how much room the prompt leaves for that.
            self._thinks = True
            if (more := self._limit(request, usage.prompt_tokens)) > limit:
                limit, completion = more, self._complete(request, more)
                usage += completion.counted()
        self._refuse_cut_prompt(request, completion.counted())
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            full = 0 < completion.counted().output_tokens < limit
            raise self._cut("the limit of its context" if full else f"the {limit}-token limit", usage)
        if choice.message.refusal or choice.finish_reason in ("content_filter", "error"):
            why = self._safe(choice.message.refusal or str(choice.finish_reason))
            raise JudgeError(f"{self._who} declined to answer ({why}). Try another model.")
        return Reply(completion.answer(), usage)

    def _limit(self, request: Request, prompt_tokens: int) -> int:
        if not self._thinks:
            return request.max_tokens
        # Some servers refuse a limit that the context cannot hold.
        most, context = request.max_tokens + THINKING_TOKENS, self.context_size()
        return max(request.max_tokens, min(most, context - prompt_tokens)) if context else most

    def _complete(self, request: Request, limit: int) -> Completion:
        body: dict[str, Any] = {"model": self._model, "messages": messages(request), self._limit_field: limit}
        # Thinking models refuse temperature 0, or go round in circles at it.
        if self._takes_temperature and not self._thinks:
            body["temperature"] = 0
        if request.schema:
            form = {"name": "answer", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        try:
            raw = self._send(lambda client: client.chat.completions.with_raw_response.create(**body))
        except wire.Refusal as refusal:
            if "max_tokens" in body and refusal.objects_to(
                "(unsupported|not supported).*max_completion_tokens"
            ):
                self._limit_field = "max_completion_tokens"
            elif "temperature" in body and refusal.objects_to("temperature"):
                self._takes_temperature = False
            else:
                raise
            return self._complete(request, limit)
        return parse(raw.http_response.content, Completion)

    def _refuse_cut_prompt(self, request: Request, usage: Usage) -> None:
        if self._hosted or not usage.prompt_tokens:
            return
        # Ollama tells the context only of a model that is loaded, as this one now is.
        loaded = None
        if self._once("is Ollama", lambda: contexts.is_ollama(self._look_up)):
            loaded = contexts.loaded_in_ollama(self._look_up, self._model)
        if contexts.was_cut(request, usage, loaded) or self._reads_no_more(request, usage.prompt_tokens):
            step = (
                f"Use ollama:{self._model}, which sets the context" if loaded else "Give it a larger context"
            )
            raise ContextOverflow(
                f"{self._who} cut the prompt to fit, and read {usage.prompt_tokens} tokens. {step}.",
                # A server that drops whole messages reports what was left, which is not its context.
                loaded or (usage.prompt_tokens if usage.prompt_tokens >= _SMALLEST_CONTEXT else None),
            )

    def _reads_no_more(self, request: Request, prompt_tokens: int) -> bool:
        """A round count may be chance. It is not if a longer prompt gets the same count."""
        if not contexts.may_fill_context(prompt_tokens, self.context_size()):
            return False
        longer = replace(request, question=f"{request.question}\n1 2 3 4 5 6 7 8")
        return self._complete(longer, 16).counted().prompt_tokens == prompt_tokens

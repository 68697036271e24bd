"""What the judges behind an HTTP API have in common."""

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from typing import Any, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from tehon.errors import JudgeError, JudgeUnavailable
from tehon.files import digest
from tehon.judges import failures, wire
from tehon.judges.endpoint import Endpoint
from tehon.judges.protocol import Reply, ReplyCut, Request, Usage
from tehon.judges.schemas import loosened
from tehon.judges.secrets import hide, safe_line
from tehon.judges.settings import Setup

THINKING_TOKENS = 16_000
ATTEMPTS = 5
FIRST_WAIT = 0.5
TIMEOUTS_IN_A_ROW = 3

Client = TypeVar("Client")
T = TypeVar("T")


class ApiJudge(ABC, Generic[Client]):
    """A back end supplies the client and one exchange. Retries and errors are handled here.

    The clients' own retries are off: they repeat a request that timed out, and some would wait a day.
    """

    structured = True
    _http_module = "httpx2"
    _model_hint = "Check the model's name and the base URL."

    def __init__(self, back_end: str, setup: Setup, endpoint: Endpoint, *, hosted: bool = False) -> None:
        """A `hosted` judge is the maker's own service, which bills every reading of the shared text."""
        self.name = setup.name or f"{back_end}:{setup.target}"
        self.together = hosted if setup.settings.together is None else setup.settings.together
        asking = ["together"] if self.together else []
        self.identity = digest(back_end, setup.target, endpoint.url, *asking)
        self.trusted = setup.settings.trusted
        self._model = setup.target
        self._settings = setup.settings
        self._endpoint = endpoint
        self._who = f"{self.name} at {endpoint.origin}"
        self._known: dict[str, Any] = {}
        self._learning = threading.RLock()
        self._one_at_a_time = threading.Lock()
        self._crowded = False
        self._has_answered = False
        self._timeouts = 0
        self._refused_schemas: set[str] = set()

    @abstractmethod
    def _connect(self, options: dict[str, Any]) -> Client:
        """Import and build the maker's client. `options` are for the HTTP client under it."""

    @abstractmethod
    def _learn_context_size(self) -> int | None: ...

    @abstractmethod
    def _exchange(self, request: Request) -> Reply: ...

    def context_size(self) -> int | None:
        return self._settings.context_size or self._once("context size", self._learn_context_size)

    def ask(self, request: Request) -> Reply:
        reply = self._explained(partial(self._ask_with_accepted_schema, request), joint=request.joint)
        # Replies are stored. A short key is a placeholder such as "ollama", and may be an ordinary word.
        return replace(reply, text=hide(reply.text, (s for s in self._endpoint.secrets if len(s) >= 16)))

    def _ask_with_accepted_schema(self, request: Request) -> Reply:
        """Limits on schemas differ by maker and model, and a refusal costs no tokens."""
        for schema in (request.schema, loosened(request.schema)) if request.schema else ():
            key = digest(json.dumps(schema))
            if key in self._refused_schemas:
                continue
            try:
                return self._exchange(replace(request, schema=schema))
            except wire.Refusal as refusal:
                if failures.is_too_long(refusal) or not refusal.objects_to(
                    "schema|grammar|response_format|output_config"
                ):
                    raise
                self._refused_schemas.add(key)
        return self._exchange(replace(request, schema=None))

    @property
    def _client(self) -> Client:
        def connect() -> Client:
            http = import_module(self._http_module)
            return self._connect(wire.client_options(http, self._endpoint, self._settings.timeout))

        return self._once("client", connect)

    def _once(self, what: str, learn: Callable[[], T]) -> T:
        with self._learning:
            if what not in self._known:
                self._known[what] = self._explained(learn)
            known: T = self._known[what]
            return known

    def _send(self, call: Callable[[Client], T]) -> T:
        """One call on the client, repeated while its failure may pass."""
        import tenacity

        backoff = tenacity.wait_exponential(FIRST_WAIT) + tenacity.wait_random(0, FIRST_WAIT / 2)

        def wait(state: tenacity.RetryCallState) -> float:
            asked = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
            return backoff(state) if asked is None else asked

        def may_pass(error: BaseException) -> bool:
            # A server that has answered before may be restarting.
            return failures.may_pass(error) or (self._has_answered and isinstance(error, wire.Unreachable))

        retry, stop = tenacity.retry_if_exception(may_pass), tenacity.stop_after_attempt(ATTEMPTS)
        retrying = tenacity.Retrying(retry=retry, stop=stop, wait=wait, reraise=True)
        return retrying(partial(self._send_once, call))

    def _send_once(self, call: Callable[[Client], T]) -> T:
        client = self._client
        try:
            with self._one_at_a_time if self._crowded else nullcontext():
                result = call(client)
        except Exception as error:
            failure = wire.failure_behind(error, import_module(self._http_module))
            if failure is None:
                raise
            if failures.is_crowded(failure):
                self._crowded = True
            raise failure from None
        self._has_answered, self._timeouts = True, 0
        return result

    def _explained(self, work: Callable[[], T], *, joint: bool = False) -> T:
        try:
            return work()
        except wire.TimedOut:
            if not joint:  # All viewpoints at once may take too long on a server that has not hung.
                self._timeouts += 1
            kind = JudgeUnavailable if self._timeouts >= TIMEOUTS_IN_A_ROW else JudgeError
            error = kind(
                f"{self._who} timed out after {self._settings.timeout:g} s. "
                "Check the server, or raise the timeout."
            )
        except wire.Failure as failure:
            error = failures.explain(failure, self._who, self._safe(str(failure)), self._model_hint)
        # Raised out here, so that no traceback shows the server's own words.
        raise error

    def _safe(self, text: str) -> str:
        return safe_line(text, self._endpoint.secrets)

    def _cut(self, limit: str, usage: Usage) -> ReplyCut:
        return ReplyCut(
            f"The answer of {self._who} was cut off at {limit}. Try another model or context size.", usage
        )


def messages(request: Request) -> list[Any]:
    """The shared text is the system message: many chat templates refuse two user messages in a row."""
    shared = [{"role": "system", "content": request.shared}] if request.shared else []
    return [*shared, {"role": "user", "content": request.question}]


def parse(body: bytes, shape: type[T]) -> T:
    """The openai and anthropic clients accept any 200 without checking it."""
    try:
        # A model that stops inside a character makes some servers send broken UTF-8.
        return msgspec.json.decode(body.decode(errors="replace"), type=shape)
    except (msgspec.DecodeError, RecursionError):
        raise wire.Junk(body.decode(errors="replace") or "an empty body") from None

"""What the three makers' clients share underneath: limits on a response, and one kind of HTTP failure."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from types import ModuleType
from typing import Any

from tehon.files import MAX_BYTES
from tehon.judges.endpoint import Endpoint

CONNECT_SECONDS = 10.0
# Nothing is streamed, so an answer is complete before its first byte is sent.
BODY_SECONDS = 10.0


class Failure(Exception):
    """An exchange that went wrong. Its text is the server's, and may hold a key."""


class Unreachable(Failure):
    pass


class Dropped(Failure):
    pass


class TimedOut(Failure):
    pass


class Endless(Failure):
    pass


class Junk(Failure):
    pass


class Refusal(Failure):
    """An answer with an error status."""

    def __init__(self, status: int, body: str, retry_after: float | None = None) -> None:
        super().__init__(_message(body))
        self.status = status
        self.body = body
        self.retry_after = retry_after

    def mentions(self, pattern: str) -> bool:
        return re.search(pattern, self.body, re.IGNORECASE) is not None

    def objects_to(self, pattern: str) -> bool:
        return self.status in (400, 422) and self.mentions(pattern)


def client_options(http: ModuleType, endpoint: Endpoint, timeout: float) -> dict[str, Any]:
    """Arguments for the client of `http`, which is httpx or httpx2: the makers differ."""

    class Bounded(http.SyncByteStream):  # type: ignore[misc, name-defined]
        def __init__(self, stream: Any, deadline: float) -> None:
            self._stream, self._deadline = stream, deadline

        def __iter__(self) -> Iterator[bytes]:
            return _bounded(self._stream, self._deadline)

        def close(self) -> None:
            self._stream.close()

    def prepare(request: Any) -> None:
        request.extensions["deadline"] = time.monotonic() + timeout
        request.headers["Accept-Encoding"] = "identity"  # so that the size limit counts real bytes
        if endpoint.login:
            request.headers["Authorization"] = f"Basic {endpoint.login}"
        if endpoint.query:
            request.url = request.url.copy_merge_params(endpoint.query)

    def inspect(response: Any) -> None:
        response.stream = Bounded(response.stream, response.request.extensions["deadline"])
        # Redirects too: documents and keys go only where the user said.
        if not response.is_success:
            body = response.read().decode(errors="replace")
            raise Refusal(response.status_code, body, _seconds(response.headers.get("Retry-After", "")))

    return {
        "event_hooks": {"request": [prepare], "response": [inspect]},
        "timeout": http.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
        "trust_env": not endpoint.is_local,  # text for a local model does not go through a proxy
    }


def failure_behind(error: BaseException | None, http: ModuleType) -> Failure | None:
    """What went wrong, under whichever exceptions a maker's client wrapped it in."""
    while error is not None:
        if isinstance(error, Failure):
            return error
        if isinstance(error, http.ConnectError | http.ConnectTimeout | http.ProxyError | http.InvalidURL):
            return Unreachable(str(error))
        if isinstance(error, http.TimeoutException):
            return TimedOut()
        if isinstance(error, http.RequestError):
            return Dropped(str(error))
        error = error.__cause__ or error.__context__
    return None


def _bounded(chunks: Iterator[bytes], deadline: float) -> Iterator[bytes]:
    size, began = 0, None
    for chunk in chunks:
        size, now = size + len(chunk), time.monotonic()
        # Some gateways send blanks to keep the line open while the model works.
        if began is None and chunk.strip():
            began = now
        if size > MAX_BYTES or (began is not None and now > began + BODY_SECONDS):
            raise Endless
        if now > deadline:
            raise TimedOut
        yield chunk


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None


def _message(body: str) -> str:
    with suppress(ValueError, RecursionError, AttributeError):
        found = json.loads(body)
        error = found.get("error") or found
        return str(error if isinstance(error, str) else error.get("message") or body)
    return body

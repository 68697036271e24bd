"""One judge for the length of a run: its cached replies, its context size, and what it has cost."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from tehon.errors import ContextOverflow, FileError, JudgeUnavailable
from tehon.files import digest, read_bytes, scratch_folder, write_bytes
from tehon.judges.protocol import Judge, ReplyCut, Request, Usage
from tehon.plans.material import DEFAULT_CONTEXT
from tehon.plans.text import tokens


def reply_cache(root: Path) -> Path | None:
    """None on a read-only tree."""
    with suppress(FileError):
        return scratch_folder(root, "cache") / "replies"
    return None


class Meter:
    """What a run has spent, over all of its judges."""

    def __init__(self, max_tokens: int | None = None) -> None:
        self.usage = Usage()
        self.cached_replies = 0
        self.stopped: JudgeUnavailable | None = None
        self._max_tokens = max_tokens
        self._spent = 0
        self._lock = threading.Lock()

    @contextmanager
    def stopped_if_interrupted(self) -> Iterator[None]:
        """Threads outlive an interruption, and must then send nothing more."""
        try:
            yield
        except BaseException:
            self.stopped = JudgeUnavailable("the run was interrupted.")
            raise

    def reserve(self, cost: int) -> None:
        with self._lock:
            if self._max_tokens is not None and self._spent + cost > self._max_tokens:
                cause = f"the cap of {self._max_tokens:,} tokens is reached"
                self.stopped = self.stopped or JudgeUnavailable(f"{cause}. Run again to go on from here.")
            if self.stopped:
                raise self.stopped
            self._spent += cost

    def settle(self, reserved: int, usage: Usage, text: str) -> None:
        """A judge that reports no tokens is charged the estimate."""
        with self._lock:
            self.usage += usage
            self._spent += (
                (usage.prompt_tokens or reserved) + (usage.output_tokens or tokens(text)) - reserved
            )

    def count_cached(self) -> None:
        with self._lock:
            self.cached_replies += 1


class _Cached(Struct, frozen=True):
    text: str


class Asker:
    """Requests with different `salt` never share a reply. With no `cache` folder, none is kept."""

    def __init__(self, judge: Judge, meter: Meter, cache: Path | None, salt: str = "") -> None:
        self.judge = judge
        self.salt = salt
        # Such a judge's replies are files that the user may mend, so they are neither cached nor asked again.
        self.keeps_replies = getattr(judge, "keeps_replies", False)
        self.together = getattr(judge, "together", False)
        self._meter = meter
        self._cache = None if self.keeps_replies else cache
        self._learned_context: int | None = None
        self._unavailable: JudgeUnavailable | None = None

    def context_size(self) -> int:
        self._require_available()
        try:
            return self._learned_context or self.judge.context_size() or DEFAULT_CONTEXT
        except JudgeUnavailable as error:
            self._unavailable = error
            raise

    def learn(self, overflow: ContextOverflow) -> None:
        self._learned_context = overflow.context_size or self._learned_context

    def ask(self, request: Request) -> str:
        if (text := self._cached(request)) is not None:
            self._meter.count_cached()
            return text
        self._require_available()
        cost = tokens(request.shared) + tokens(request.question)
        self._meter.reserve(cost)
        try:
            reply = self.judge.ask(request)
        except JudgeUnavailable as error:
            self._unavailable = error
            raise
        except ReplyCut as error:
            self._meter.settle(cost, error.usage, "")
            raise
        self._meter.settle(cost, reply.usage, reply.text)
        text = reply.text.encode(errors="replace").decode()
        self.keep(request, text)
        return text

    def keep(self, request: Request, text: str) -> None:
        if self._cache:
            with suppress(FileError):  # The grade matters more, and has its own error if it cannot be kept.
                write_bytes(
                    self._cache / self._key(request), msgspec.json.encode(_Cached(text)), durable=False
                )

    def forget(self, requests: Iterable[Request]) -> None:
        """Replies that led nowhere, so that the next run asks again."""
        if self._cache:
            for request in requests:
                with suppress(OSError):
                    (self._cache / self._key(request)).unlink()

    def _require_available(self) -> None:
        if self._unavailable:
            raise self._unavailable

    def _key(self, request: Request) -> str:
        asked = msgspec.json.encode((request.shared, request.question, request.schema, request.max_tokens))
        return f"{digest(self.judge.identity, self.salt, asked.decode())}.json"

    def _cached(self, request: Request) -> str | None:
        if self._cache:
            with suppress(FileError, msgspec.DecodeError, UnicodeDecodeError):
                data = read_bytes(self._cache / self._key(request), "cached reply")
                return msgspec.json.decode(data, type=_Cached).text
        return None

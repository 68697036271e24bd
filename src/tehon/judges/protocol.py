"""What every judge back end provides."""

from typing import Any, Protocol

from msgspec import Struct

from tehon.errors import JudgeError


class Request(Struct, frozen=True):
    """One call to a judge.

    A structured judge gets `shared` (the same for all of a document's questions, so that a server can
    cache it), then `question` as the last message, and answers in `schema`. A `joint` question asks all
    viewpoints at once. Any other judge gets the whole plan as `question`, and answers in markers. A reply
    that it saves or prints may be in `encoding`.
    """

    id: str
    question: str
    shared: str = ""
    schema: dict[str, Any] | None = None
    max_tokens: int = 4096
    encoding: str = "utf-8"
    joint: bool = False


class Usage(Struct, frozen=True):
    """Token counts as the server reported them. `prompt_tokens` includes `cached_tokens`."""

    requests: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.prompt_tokens + other.prompt_tokens,
            self.cached_tokens + other.cached_tokens,
            self.output_tokens + other.output_tokens,
        )


class Reply(Struct, frozen=True):
    text: str
    usage: Usage = Usage(requests=1)


class ReplyCut(JudgeError):
    """The answer ran into the token limit. Its tokens are spent all the same."""

    def __init__(self, message: str, usage: Usage) -> None:
        super().__init__(message)
        self.usage = usage


class Judge(Protocol):
    """A model or an agent. It is called from several threads at once."""

    @property
    def name(self) -> str:
        """What records and reports call it. Never holds a key or a command line."""

    @property
    def identity(self) -> str:
        """A hash of everything about it that shapes a reply: back end, model, endpoint, command."""

    @property
    def structured(self) -> bool:
        """Whether it answers in a JSON schema: one viewpoint a request, or all if it sets `together`."""

    @property
    def trusted(self) -> bool:
        """Whether the user's own configuration vouches for it."""

    def context_size(self) -> int | None:
        """Tokens that prompt and answer may fill together, where that can be known."""

    def ask(self, request: Request) -> Reply:
        """The reply, or a `JudgeError`."""

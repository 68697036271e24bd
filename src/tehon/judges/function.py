"""A judge of the user's own making."""

from collections.abc import Callable

from tehon.errors import JudgeError, TehonError
from tehon.files import digest
from tehon.judges.protocol import Reply, Request
from tehon.judges.secrets import safe_line


class FunctionJudge:
    """Calls `function` with each plan, from several threads, and takes what it returns as the reply.

    Replies are cached under `name`: change the name when the function changes.
    """

    structured = False

    def __init__(self, name: str, function: Callable[[str], str], *, trusted: bool = False) -> None:
        self.name = name
        self.identity = digest("function", name)
        self.trusted = trusted
        self._function = function

    def context_size(self) -> int | None:
        return None

    def ask(self, request: Request) -> Reply:
        try:
            text = self._function(request.question)
        except TehonError:
            raise
        except Exception as error:
            # One failed call costs one document, not the run.
            raise JudgeError(f"{self.name} raised {safe_line(repr(error))}. Check the function.") from error
        if not isinstance(text, str):
            raise JudgeError(f"{self.name} returned {type(text).__name__}. Return the reply as a string.")
        return Reply(text)

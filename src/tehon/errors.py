"""The errors that users are meant to see. Anything else is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager


class TehonError(Exception):
    """An expected failure. Its message is one line: the cause, then the next step."""


class UsageError(TehonError):
    """Wrong arguments or configuration. Nothing was done."""


class FileError(TehonError):
    """One file could not be read or written. Work on the others goes on."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause


class ReplyError(TehonError):
    """A judge's reply was refused."""


class JudgeError(TehonError):
    """One request to a judge failed. Other documents may still succeed."""


class JudgeUnavailable(JudgeError):
    """No further request can succeed in this run: the server is down, the key wrong, the quota spent."""


class ContextOverflow(JudgeError):
    """The prompt did not fit: the server refused it, or cut it and answered anyway."""

    def __init__(self, message: str, context_size: int | None = None) -> None:
        super().__init__(message)
        self.context_size = context_size


class NoRoom(JudgeError):
    """The context is too small for even a part of the document."""


class ReplyPending(JudgeError):
    """The plan was handed over, and its reply is not there yet."""


@contextmanager
def as_usage_error(prefix: str = "") -> Iterator[None]:
    """A fault in a file that the whole run depends on stops it once, instead of failing every document."""
    try:
        yield
    except FileError as error:
        raise UsageError(f"{prefix}{error}") from error

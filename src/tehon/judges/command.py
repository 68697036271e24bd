"""A judge that is a program: the plan on standard input, the reply on standard output."""

import os
import re
import shlex
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from tehon.errors import FileError, JudgeError, JudgeUnavailable, UsageError
from tehon.files import decode, digest, read_bytes
from tehon.judges import processes
from tehon.judges.protocol import Reply, Request
from tehon.judges.secrets import safe_line
from tehon.judges.settings import Setup
from tehon.programs import on_path

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SCRIPTS = (".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".ps1")


class CommandJudge:
    structured = False

    def __init__(self, setup: Setup) -> None:
        words = _split(setup.target)
        assignments = list(takewhile(_ASSIGNMENT.match, words))
        if len(assignments) == len(words):
            raise UsageError("The judge's command names no program. Write command:'PROGRAM ARGS'.")
        program, *arguments = words[len(assignments) :]
        self._argv = [_program(program, setup.home), *(_argument(word, setup.home) for word in arguments)]
        self._variables = dict(word.split("=", 1) for word in assignments)
        self._secrets = _possible_keys([*assignments, *arguments], setup.home)
        self._settings = setup.settings
        self.name = setup.name or f"command:{Path(program).name}"
        self.identity = digest("command", *words, *map(_script_text, self._argv))
        self.trusted = setup.settings.trusted
        processes.watch_interrupts()

    def context_size(self) -> int | None:
        return self._settings.context_size

    def ask(self, request: Request) -> Reply:
        plan = request.question.encode(errors="replace")
        try:
            done = processes.run(self.name, self._argv, self._variables, plan, self._settings.timeout)
        except OSError as error:
            raise JudgeUnavailable(
                f"{self.name} cannot be started: {error.strerror}. "
                f"Check that {Path(self._argv[0]).name} is installed and can be run."
            ) from None
        if done.returncode or not done.stdout.strip():
            said = (done.stderr.strip() or done.stdout).decode(errors="replace")
            ending = safe_line(said, self._secrets, keep_end=True) or "no message"
            what = f"exited with status {done.returncode}" if done.returncode else "printed no reply"
            raise JudgeError(f"{self.name} {what}: {ending}. Try the command by itself.")
        try:
            return Reply(decode(done.stdout, self.name, request.encoding)[0])
        except FileError:
            raise JudgeError(f"{self.name} printed text that is not UTF-8. Make it print UTF-8.") from None


def _split(line: str) -> list[str]:
    try:
        return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError as error:
        raise UsageError(f"The judge's command cannot be read: {error}. Check its quotes.") from None


def _program(word: str, home: Path) -> str:
    if Path(word).name != word:
        return str(home / os.path.expanduser(word))  # noqa: PTH111 (Path's raises for an unknown user)
    return on_path(word)


def _argument(word: str, home: Path) -> str:
    """The program runs elsewhere, so a relative path is made absolute.

    A bare word stays as it is: a file named `run` in the repository must not change `opencode run`.
    """
    if word.startswith("-"):
        flag, equals, value = word.partition("=")
        return flag + equals + _argument(value, home) if value else word
    if word.startswith("~/"):
        return str(Path(word).expanduser())
    if word.startswith(("./", "../")) or (re.match(r"(?!@).*[./\\]", word) and _is_file(home / word)):
        return str(home / word)
    return word


def _is_file(path: Path) -> bool:
    # Unlike Path.is_file, this takes a word too long to be a file name.
    return os.path.isfile(path)  # noqa: PTH113


def _script_text(word: str) -> str:
    """An edited script is another judge."""
    if word.endswith(_SCRIPTS) and Path(word).is_absolute():
        with suppress(FileError):
            return read_bytes(Path(word), word).decode(errors="replace")
    return ""


def _possible_keys(words: list[str], home: Path) -> list[str]:
    values = (word.partition("=")[2].strip("=") or word for word in words)
    return [word for word in values if len(word) >= 8 and word[0] != "-" and not _is_file(home / word)]

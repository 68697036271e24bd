"""Results to standard output or a file; progress, warnings and errors to standard error."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tehon.reports.console import plain

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from tehon.workflows.results import Problem

GATE_FAILED = 1
WRONG_USAGE = 2
INCOMPLETE = 3
INTERRUPTED = 130

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def show(text: str | Iterable[str], output: Path | None = None) -> None:
    from tehon.files import named_errors, write_bytes

    pieces = [text] if isinstance(text, str) else text
    if output and str(output) != "-":
        data = (click.unstyle(piece).encode(errors="backslashreplace") for piece in pieces)
        if output.exists() and not output.is_file():  # /dev/stdout, or a pipe
            with named_errors(str(output), "written"), output.open("wb") as file:
                file.writelines(data)
        else:
            write_bytes(Path(os.path.realpath(output)), data, str(output))
        return
    try:
        for piece in pieces:
            click.echo(piece, nl=False, color=False if os.environ.get("NO_COLOR") else None)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that closes the pipe has seen enough. The exit code still tells how the work went.
        if error.errno not in _CLOSED_PIPE:
            with named_errors("standard output", "written"):
                raise


def complain(label: str, message: str) -> None:
    click.echo(f"{label}: {plain(message)}", err=True)


def finish(
    errors: Iterable["Problem"], warnings: Iterable[str] = (), *, quiet: bool = False, failed: bool = False
) -> None:
    """Print what went wrong, one line for each cause, and exit with the code for it."""
    for warning in () if quiet else warnings:
        complain("warning", warning)
    paths: dict[str, list[str]] = {}
    for error in errors:
        paths.setdefault(error.message, []).append(error.path)
    for message, (first, *others) in paths.items():
        more = f" and {len(others)} more" if others[2:] else "".join(f", {path}" for path in others)
        complain("error", f"{first}{more}: {message}")
    if paths or failed:
        click.get_current_context().exit(INCOMPLETE if paths else GATE_FAILED)


@contextmanager
def progress_bar(
    label: str, *, quiet: bool, after: float = 1.0
) -> Iterator[Callable[[int, int], None] | None]:
    """Shown on a terminal, once the work has lasted `after` seconds."""
    if quiet or not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield None
        return
    due = time.monotonic() + after
    with ExitStack() as stack:
        bars: list[tuple[Progress, TaskID]] = []

        def update(done: int, total: int) -> None:
            if not bars and time.monotonic() >= due:
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

                columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
                bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task(label)))
            for bar, task in bars:
                bar.update(task, completed=done, total=total)

        yield update

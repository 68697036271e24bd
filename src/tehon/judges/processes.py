"""Running a program within limits, and leaving none of its processes behind."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from tempfile import TemporaryDirectory, TemporaryFile
from types import FrameType
from typing import IO

import psutil

from tehon.errors import JudgeError, JudgeUnavailable
from tehon.files import MAX_BYTES

_POLL_SECONDS = 0.02
_running: dict[int, threading.Event] = {}  # by pid


def run(
    name: str, argv: list[str], variables: dict[str, str], stdin: bytes, timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Run `argv` in an empty folder. Raises `OSError` when it cannot be started."""
    # Files, not pipes: a program that never reads, or leaves a child holding its output, blocks nothing.
    with (
        TemporaryDirectory(prefix="tehon-", ignore_cleanup_errors=True) as folder,
        TemporaryFile() as source,
        TemporaryFile("a+b") as out,
        TemporaryFile("a+b") as err,
    ):
        source.write(stdin)
        source.seek(0)
        # On Windows a Python script would read its input in a legacy code page, and garble it unnoticed.
        env = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables | {"PWD": folder}
        process = subprocess.Popen(
            argv, stdin=source, stdout=out, stderr=err, cwd=folder, env=env, start_new_session=True
        )
        deadline = time.monotonic() + timeout
        with _killed_afterwards(process), _interruption(process.pid) as interrupted:
            while process.poll() is None and not _too_long(out, err):
                if interrupted.wait(_POLL_SECONDS):
                    raise JudgeUnavailable(f"{name} was interrupted. Run again to go on.")
                if time.monotonic() > deadline:
                    raise JudgeError(f"{name} timed out after {timeout:g} s. Check it, or raise the timeout.")
        if _too_long(out, err):
            raise JudgeError(
                f"{name} printed more than {MAX_BYTES // 2**20} MiB. Make it print only a reply."
            )
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(argv, process.returncode, out.read(MAX_BYTES), err.read(MAX_BYTES))


def watch_interrupts() -> None:
    """Have Ctrl-C stop the programs too. Python tells only the main thread, and they run in others."""
    if threading.current_thread() is threading.main_thread():
        _chain_handler()


@cache
def _chain_handler() -> None:
    previous = signal.getsignal(signal.SIGINT)
    if not callable(previous):
        return

    def handle(number: int, frame: FrameType | None) -> None:
        for pid, interrupted in _running.copy().items():
            interrupted.set()
            _kill_descendants(pid)  # here, because a daemon thread may never run again
        previous(number, frame)

    signal.signal(signal.SIGINT, handle)


@contextmanager
def _interruption(pid: int) -> Iterator[threading.Event]:
    interrupted = _running[pid] = threading.Event()
    try:
        yield interrupted
    finally:
        del _running[pid]


def _too_long(*files: IO[bytes]) -> bool:
    return any(os.fstat(file.fileno()).st_size > MAX_BYTES for file in files)


@contextmanager
def _killed_afterwards(process: subprocess.Popen[bytes]) -> Iterator[None]:
    guard = None
    try:
        if os.name == "posix":
            # Kills the group when its input closes: below, or when this process dies, even by kill -9.
            script = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{process.pid} 2>/dev/null"]
            guard = subprocess.Popen(script, stdin=subprocess.PIPE, start_new_session=True)
        yield
    finally:
        if process.poll() is None:
            _kill_descendants(process.pid)
            process.kill()
        if guard:
            guard.communicate()
        process.wait()


def _kill_descendants(pid: int) -> None:
    """Agents start their tools in process groups of their own."""
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()

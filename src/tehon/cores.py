"""Sharing pure work among the machine's cores.

A forked process starts with all that this one has loaded. That is what makes it pay on a run of under a
second, where importing `multiprocessing` alone costs a tenth of the gain.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec

from tehon.errors import UsageError

Item = TypeVar("Item")
Result = TypeVar("Result")
# Called with the number of documents done and their total.
Progress = Callable[[int, int], None]

VARIABLE = "TEHON_CORES"
# Each process builds its own indexes, and start-up is not shared, so each further one gains less.
_MOST_CORES = 4
_FEWEST_ITEMS_A_CORE = 50
_BATCHES = 128


def spread(
    work: Callable[[Item], Result], items: Sequence[Item], shape: Any, progress: Progress | None = None
) -> list[Result]:
    """`work` on each item, in their order. `shape` is the type of a result.

    What another process fails to deliver is done here, so errors are raised as they are on one core.
    """
    results: dict[int, Result] = {}
    helpers = min(_cores(), len(items) // _FEWEST_ITEMS_A_CORE) - 1
    if helpers > 0:
        with ExitStack() as stack:
            turns = _turns(len(items), stack)
            parent = os.getpid()
            while_needed = takewhile(lambda _: os.getppid() == parent, turns)
            outputs = [
                _fork(lambda: {n: work(items[n]) for n in while_needed}, stack) for _ in range(helpers)
            ]
            for index in turns:
                if progress:
                    progress(index, len(items))
                results[index] = work(items[index])
            for output in outputs:
                with suppress(msgspec.DecodeError):
                    results |= msgspec.msgpack.decode(output.read(), type=dict[int, shape])
    for index, item in enumerate(items):
        if index not in results:
            if progress:
                progress(len(results), len(items))
            results[index] = work(item)
    return [results[index] for index in range(len(items))]


def _cores() -> int:
    """Forking is safe only on Linux, and only where no other thread may be holding a lock."""
    allowed = os.environ.get(VARIABLE) or str(_MOST_CORES)
    if not (allowed.isdecimal() and len(allowed) < 5 and int(allowed)):
        raise UsageError(f"{VARIABLE} is `{allowed}`. Set it to a number of cores, such as 1.")
    if sys.platform == "linux":
        with suppress(OSError):
            if len(os.listdir("/proc/self/task")) == 1:  # noqa: PTH208 (only their number matters)
                return min(int(allowed), len(os.sched_getaffinity(0)))
    return 1


def _turns(count: int, stack: ExitStack) -> Iterator[int]:
    """Each index goes to the one process that asks first: a byte in a pipe stands for a batch of them."""
    tickets, inlet = os.pipe()
    stack.callback(os.close, tickets)
    os.write(inlet, bytes(range(_BATCHES)))
    os.close(inlet)
    batches = (ticket[0] for ticket in iter(lambda: os.read(tickets, 1), b""))
    return (index for n in batches for index in range(n * count // _BATCHES, (n + 1) * count // _BATCHES))


def _fork(job: Callable[[], object], stack: ExitStack) -> BinaryIO:
    """Where its result can be read. That is empty if the process failed, or could not be started."""
    outlet, inlet = os.pipe()
    output = stack.enter_context(os.fdopen(outlet, "rb"))
    with os.fdopen(inlet, "wb") as answer, suppress(OSError):
        if child := os.fork():
            stack.callback(_end, child)
            # Some schedulers leave a new process waiting on its parent's core for longer than a run takes.
            os.sched_setaffinity(child, os.sched_getaffinity(0) - {_own_core()})
        else:
            try:
                gc.freeze()  # or the host program's garbage would be finalised twice
                output.close()  # or writing would wait for ever once the parent is killed
                answer.write(msgspec.msgpack.encode(job()))
                answer.close()
            finally:
                os._exit(0)
    return output


def _own_core() -> int:
    """The 39th field of the process's status. The second, its name, may hold spaces."""
    return int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[36])


def _end(child: int) -> None:
    with suppress(ChildProcessError):  # a host program may collect all children itself
        if os.waitpid(child, os.WNOHANG)[0] == 0:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)

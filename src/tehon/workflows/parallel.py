"""Running work that waits for judges."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

from tehon.cores import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int, progress: Progress | None = None
) -> list[Result]:
    """The results in the order of the items."""
    waiting = deque(enumerate(items))
    results: dict[int, Result] = {}
    ended: SimpleQueue[BaseException | None] = SimpleQueue()

    def serve() -> None:
        with suppress(IndexError):  # nothing is waiting
            while True:
                index, item = waiting.popleft()
                try:
                    results[index] = work(item)
                except BaseException as error:
                    ended.put(error)
                    return
                ended.put(None)

    try:
        # An executor's threads would hold up Ctrl-C while a request is in flight, and a ThreadPool
        # needs a writable /dev/shm.
        for _ in range(min(max(jobs, 1), len(items))):
            Thread(target=serve, daemon=True).start()
        for done in range(len(items) + 1):
            error = ended.get() if done else None
            if error:
                raise error
            if progress:
                progress(done, len(items))
    finally:
        waiting.clear()
    return [results[index] for index in range(len(items))]

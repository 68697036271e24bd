"""Running work that waits for judges."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from tehon.workflows.results import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int, progress: Progress | None = None
) -> list[Result]:
    """The results in the order of the items."""
    results: dict[int, Result] = {}
    # Unlike an executor's, this pool's threads do not hold up Ctrl-C while a request is in flight.
    with ThreadPool(max(min(jobs, len(items)), 1)) as pool:
        if progress:
            progress(0, len(items))
        for index, result in pool.imap_unordered(lambda it: (it[0], work(it[1])), enumerate(items)):
            results[index] = result
            if progress:
                progress(len(results), len(items))
    return [results[index] for index in range(len(items))]

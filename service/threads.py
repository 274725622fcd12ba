"""Working on several things at once. The kernels, NumPy, Polars and hashlib all release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from . import quota

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = quota.cores()

_ROWS_WORTH_A_THREAD = 20_000
_MAX_THREADS = 8


def limit_thread_pools() -> None:
    """Holds Polars, Arrow and NumPy to this process's cores. Call it before they are imported."""
    for variable in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, str(CORES))


def thread_map(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """The results in order. Only a few are made ahead of their use, since each may be large."""
    if threads <= 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """For the columns of a table with so many rows: on every core, if it is large enough to gain by that."""
    return list(thread_map(work, items, threads_for(rows)))


def threads_for(rows: int) -> int:
    """How many columns of a table with so many rows `in_parallel` works on at once."""
    return min(CORES, _MAX_THREADS) if rows >= _ROWS_WORTH_A_THREAD else 1

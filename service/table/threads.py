"""Working on several columns or blocks at once. NumPy, Polars and hashlib all release the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ROWS_WORTH_A_THREAD = 20_000
_MOST_THREADS = 8


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    if rows < _ROWS_WORTH_A_THREAD:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, items))

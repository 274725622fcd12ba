"""Limits on the requests that idle or take much memory, so that a process stays able to serve the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore


class Slots:
    def __init__(self, threads: int) -> None:
        # These requests may idle for long. Each kind gets a quarter of the threads, and never waits for one.
        quarter = max(threads // 4, 1)
        self.waiting, self.small_bodies, self.large_bodies = (Semaphore(quarter) for _ in range(3))
        # Work on a table takes several times its size in memory, and a packed body may hide a large one.
        self.heavy_work, self.medium_work = Semaphore(2), Semaphore(4)


@contextmanager
def try_acquire(slots: Semaphore) -> Iterator[bool]:
    """Holds a slot if one is free, and says whether one was."""
    acquired = slots.acquire(blocking=False)
    try:
        yield acquired
    finally:
        if acquired:
            slots.release()

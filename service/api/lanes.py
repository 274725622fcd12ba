"""Shares of a process's threads for requests that may idle. A quarter always stays free for the others."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore


class Lane:
    def __init__(self, places: int) -> None:
        self._free = places
        self._lock = Lock()

    @contextmanager
    def enter(self) -> Iterator[bool]:
        """Whether there was a place. It never waits for one."""
        with self._lock:
            admitted = self._free > 0
            self._free -= admitted
        try:
            yield admitted
        finally:
            with self._lock:
                self._free += admitted


class Lanes:
    def __init__(self, threads: int) -> None:
        self.waiting, self.small_bodies, self.large_bodies = (Lane(max(threads // 4, 1)) for _ in range(3))
        # Work on a table takes several times its size in memory, and a packed body may hide a large one.
        self.heavy_turns, self.medium_turns = Semaphore(2), Semaphore(4)

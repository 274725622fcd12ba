"""How the web processes tell each other what memory they use and wait for."""

import fcntl
import mmap
import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import psutil

_MAX_PROCESSES = 1024


class Usage(NamedTuple):
    """One process's part. Sizes are in bytes, and times are those of `time.monotonic`."""

    claimed: float
    """What it uses beyond its own reserve."""
    held_in_queue: float
    """What its waiting requests hold already."""
    waiting_since: float
    """When the first of them arrived, or infinity."""
    wanted: float
    """What that one waits for."""
    moved_at: float
    """When its queue last moved."""


class Ledger:
    """A table in shared memory, with a row for each process that is forked after it is made.

    A process that dies leaves neither a charge nor a lock. In each process, one thread at a time may use it.
    """

    def __init__(self) -> None:
        self._pids = np.frombuffer(mmap.mmap(-1, 8 * _MAX_PROCESSES), np.int64)
        figures = np.frombuffer(mmap.mmap(-1, 8 * _MAX_PROCESSES * len(Usage._fields)), np.float64)
        self._usages = figures.reshape(_MAX_PROCESSES, -1)
        self._lock_file = tempfile.TemporaryFile()  # noqa: SIM115
        self._is_locked = False
        weakref.finalize(self, self._lock_file.close)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps the other processes out. Blocks may be nested."""
        if self._is_locked:
            yield
            return
        fcntl.lockf(self._lock_file, fcntl.LOCK_EX)
        self._is_locked = True
        try:
            yield
        finally:
            self._is_locked = False
            fcntl.lockf(self._lock_file, fcntl.LOCK_UN)

    def others(self) -> list[Usage]:
        with self.locked():
            self._forget_the_dead()
            rows = (self._pids != 0) & (self._pids != os.getpid())
            return [Usage(*figures) for figures in self._usages[rows].tolist()]

    def write(self, usage: Usage) -> None:
        with self.locked():
            is_own = self._pids == os.getpid()
            row = np.argmax(is_own if is_own.any() else self._pids == 0)
            self._usages[row], self._pids[row] = usage, os.getpid()

    def _forget_the_dead(self) -> None:
        for row in np.flatnonzero(self._pids):
            if not psutil.pid_exists(int(self._pids[row])):
                self._pids[row] = 0

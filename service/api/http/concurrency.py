"""Limits on the requests that may idle for long, so that a process always has threads for the others."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from threading import Lock

from ...memory import Busy

SHOULD_STOP_WAITING = "gaintree.should_stop_waiting"
"""A key of the WSGI environment: a function that is true once the client has left or the server stops."""


class Idling(Enum):
    """Why a request may idle. Each value completes "Too many requests are"."""

    FOR_JOB = "waiting for jobs"
    FOR_MEMORY = "waiting for memory"
    SMALL_BODY = "sending their bodies"
    LARGE_BODY = "sending large bodies"
    REFUSED_BODY = "sending bodies that were refused"
    LARGE_ANSWER = "reading large answers"


class Slots:
    """Each kind may have a quarter of the threads, and all together seven eighths. None waits for a slot."""

    def __init__(self, threads: int) -> None:
        self._for_each, self._for_all = max(threads // 4, 1), max(threads * 7 // 8, 1)
        self._taken: Counter[Idling] = Counter()
        self._lock = Lock()

    @contextmanager
    def if_free(self, kind: Idling) -> Iterator[bool]:
        """Holds a slot if one is free, and says whether one was."""
        with self._lock:
            is_free = self._taken[kind] < self._for_each and self._taken.total() < self._for_all
            self._taken[kind] += is_free
        try:
            yield is_free
        finally:
            with self._lock:
                self._taken[kind] -= is_free

    @contextmanager
    def required(self, kind: Idling) -> Iterator[None]:
        with self.if_free(kind) as is_free:
            if not is_free:
                raise Busy(f"Too many requests are {kind.value}.")
            yield

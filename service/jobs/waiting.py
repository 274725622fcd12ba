"""Requests that wait for jobs to end. However many there are, one thread watches the database for them."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from sqlalchemy import ColumnElement, select

from ..store.engine.changes import ENDED, changes
from ..store.engine.database import UNAVAILABLE, Database
from ..store.models import ACTIVE, Run

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.005
_CHECK_SECONDS = 0.5
_LINGER_SECONDS = 1
"""The thread outlives the last waiter by this long, since another request often follows."""

_should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=lambda: False)


@contextmanager
def stopping_when(should_stop: Callable[[], bool]) -> Iterator[None]:
    """A wait within the block asks this twice a second, and ends early once it is true."""
    token = _should_stop.set(should_stop)
    try:
        yield
    finally:
        _should_stop.reset(token)


class Waiters:
    """A job's `model` is any table with the columns `id` and `status`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.lock = threading.Lock()
        self.awaited: dict[threading.Event, tuple[Any, str]] = {}
        self.watching = False

    def wait(self, which: ColumnElement[bool], seconds: float, model: Any = Run) -> None:
        """Returns when none of the jobs is active, or when the time is up.

        The jobs are safe whatever happens here, so a database that is down only prolongs the wait.
        """
        deadline, should_stop = time.monotonic() + seconds, _should_stop.get()

        def next_pause() -> float:
            return 0 if should_stop() else min(max(deadline - time.monotonic(), 0), _CHECK_SECONDS)

        while pause := next_pause():
            try:
                if not (last := self._active(model, which, limit=1)):
                    return
                self._wait_for(model, last[0], next_pause)
            except UNAVAILABLE:
                time.sleep(pause)

    def _wait_for(self, model: Any, job_id: str, next_pause: Callable[[], float]) -> None:
        ended = threading.Event()
        with self.lock:
            if not self.watching:
                threading.Thread(target=self._watch, daemon=True).start()
                self.watching = True
            self.awaited[ended] = model, job_id
        try:
            if self._active(model, model.id == job_id):  # it may have ended before the watcher knew of it
                while (pause := next_pause()) and not ended.wait(pause):
                    pass
        finally:
            with self.lock:
                del self.awaited[ended]

    def _watch(self) -> None:
        needed_at = time.monotonic()
        for _ in changes(self.database, ENDED, _POLL_SECONDS):
            with self.lock:
                awaited = dict(self.awaited)
                if not awaited and time.monotonic() > needed_at + _LINGER_SECONDS:
                    self.watching = False
                    return
            if awaited:
                needed_at = time.monotonic()
                try:
                    self._wake_ended(awaited)
                except UNAVAILABLE:
                    pass
                except Exception:  # every later wait depends on this thread
                    log.exception("Looking for ended jobs failed")

    def _wake_ended(self, awaited: Mapping[threading.Event, tuple[Any, str]]) -> None:
        for model in {model for model, _ in awaited.values()}:
            waiters = {ended: job_id for ended, (its_model, job_id) in awaited.items() if its_model is model}
            active = self._active(model, model.id.in_(waiters.values()))
            for ended, job_id in waiters.items():
                if job_id not in active:
                    ended.set()

    def _active(self, model: Any, which: ColumnElement[bool], limit: int | None = None) -> list[str]:
        query = select(model.id).where(which, model.status.in_(ACTIVE)).order_by(model.id.desc()).limit(limit)
        with self.database.reader.connect() as connection:
            return list(connection.scalars(query))

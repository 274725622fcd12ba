"""Requests that wait for runs to end. However many there are, one thread watches the database for them."""

import threading
import time
from contextlib import suppress

from sqlalchemy import ColumnElement, select

from ..store.changes import ENDED, changes
from ..store.database import UNAVAILABLE, Database
from ..store.models import ACTIVE, Run

_POLL_SECONDS = 0.005
_LINGER_SECONDS = 1
"""The thread outlives the last waiter by this long, since another request often follows."""


class Waiters:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.lock = threading.Lock()
        self.awaited: dict[threading.Event, str] = {}
        self.watching = False

    def wait(self, which: ColumnElement[bool], seconds: float) -> None:
        """Returns when none of the runs is active, or when the time is up.

        The runs are safe whatever happens here, so a database that is down only prolongs the wait.
        """
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            try:
                if not (last := self._active(which, limit=1)):
                    return
                self._wait_for(last[0], left)
            except UNAVAILABLE:
                time.sleep(min(left, 0.5))

    def _wait_for(self, run_id: str, seconds: float) -> None:
        ended = threading.Event()
        with self.lock:
            self.awaited[ended] = run_id
            if not self.watching:
                self.watching = True
                threading.Thread(target=self._watch, daemon=True).start()
        try:
            if self._active(Run.id == run_id):  # it may have ended before the watcher knew of it
                ended.wait(seconds)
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
                with suppress(*UNAVAILABLE):
                    active = self._active(Run.id.in_(awaited.values()))
                    for ended, run_id in awaited.items():
                        if run_id not in active:
                            ended.set()

    def _active(self, which: ColumnElement[bool], limit: int | None = None) -> list[str]:
        query = select(Run.id).where(which, Run.status.in_(ACTIVE)).order_by(Run.id.desc()).limit(limit)
        with self.database.reader.connect() as connection:
            return list(connection.scalars(query))

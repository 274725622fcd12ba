"""How one process learns at once that another has written."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from sqlalchemy import event, func, select
from sqlalchemy.orm import Session

from .database import UNAVAILABLE, Database

log = logging.getLogger(__name__)

QUIET_SECONDS = 1

QUEUED = "gaintree_queued"
ENDED = "gaintree_ended"


def _new_pipe() -> tuple[int, int]:
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)
    return ends


_WAKEUPS = {QUEUED: _new_pipe(), ENDED: _new_pipe()}
"""A pipe for each channel, since SQLite has no NOTIFY. Each byte wakes one listener before its next poll.

They are made before any fork, so the processes of one command share them. They take 40% off a small run.
"""


def announce(session: Session, database: Database, channel: str, listeners: int = 1) -> None:
    """Wakes the channel's listeners when the transaction commits."""

    def wake(_session: Session) -> None:
        with suppress(BlockingIOError):
            os.write(_WAKEUPS[channel][1], bytes(min(listeners, 64)))

    if database.is_sqlite:
        event.listen(session, "after_commit", wake, once=True)
    else:
        session.execute(select(func.pg_notify(channel, "")))


def changes(database: Database, channel: str, poll_seconds: float) -> Iterator[None]:
    """Yields once it listens, then after each announcement, and anyway when all has been quiet for a while.

    On SQLite, it reads the counter of commits at each wakeup and every `poll_seconds`. No error ends it.
    """
    while True:
        try:
            with database.own_connection() as driver:
                yield from (
                    _poll(driver, channel, poll_seconds) if database.is_sqlite else _listen(driver, channel)
                )
        except Exception as error:
            if not isinstance(error, UNAVAILABLE):
                log.exception("Listening for changes failed")
            time.sleep(QUIET_SECONDS)
            yield


def _poll(connection: Any, channel: str, poll_seconds: float) -> Iterator[None]:
    wakeup, seen, due = _WAKEUPS[channel][0], None, 0.0
    while True:
        version = connection.execute("PRAGMA data_version").fetchall()
        if version != seen or time.monotonic() > due:
            seen, due = version, time.monotonic() + QUIET_SECONDS
            yield
        if wait([wakeup], poll_seconds):
            with suppress(BlockingIOError):
                os.read(wakeup, 1)


def _listen(connection: Any, channel: str) -> Iterator[None]:
    connection.execute(f"LISTEN {channel}")
    while True:
        yield
        list(connection.notifies(timeout=QUIET_SECONDS, stop_after=1))

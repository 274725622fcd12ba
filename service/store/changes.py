"""How one process learns at once that another has written."""

import time
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, func, select
from sqlalchemy.orm import Session

from .database import UNAVAILABLE, Database

QUIET_SECONDS = 1


def announce(transaction: Session | Connection, database: Database, channel: str) -> None:
    """Wakes the channel's listeners when the transaction commits. On SQLite any commit wakes them all."""
    if not database.is_sqlite:
        transaction.execute(select(func.pg_notify(channel, "")))


def changes(database: Database, channel: str, poll_seconds: float) -> Iterator[None]:
    """Yields once it listens, then after each announcement, and anyway when all has been quiet for a while.

    SQLite cannot call back, so its counter of commits is read every `poll_seconds`.
    """
    while True:
        try:
            with database.own_connection() as driver:
                yield from _poll(driver, poll_seconds) if database.is_sqlite else _listen(driver, channel)
        except UNAVAILABLE:
            time.sleep(QUIET_SECONDS)
            yield


def _poll(connection: Any, poll_seconds: float) -> Iterator[None]:
    seen, due = None, 0.0
    while True:
        version = connection.execute("PRAGMA data_version").fetchall()
        if version != seen or time.monotonic() > due:
            seen, due = version, time.monotonic() + QUIET_SECONDS
            yield
        time.sleep(poll_seconds)


def _listen(connection: Any, channel: str) -> Iterator[None]:
    connection.execute(f"LISTEN {channel}")
    while True:
        yield
        list(connection.notifies(timeout=QUIET_SECONDS, stop_after=1))

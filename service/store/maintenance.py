"""Removing what is no longer needed from the database. PostgreSQL's autovacuum does most of that itself."""

import sqlite3
from datetime import timedelta

from sqlalchemy import delete

from .database import Database
from .models import IdempotencyKey, now

KEY_LIFETIME = timedelta(hours=24)

_SPARE_PAGES = 2_048
"""Free pages that SQLite may keep for the next upload."""
_PAGES_AT_ONCE = 4_096
"""Few enough that other writers hardly wait."""
_CHECKPOINT_WAIT_MS = 500
"""How long to wait for readers to leave the log. Writers are held up meanwhile."""


def run_maintenance(database: Database) -> None:
    with database.nondurable.begin() as connection:
        connection.execute(delete(IdempotencyKey).where(IdempotencyKey.created_at < now() - KEY_LIFETIME))
    if database.is_sqlite:
        with database.own_connection() as connection:
            _release_free_pages(connection)
            _empty_log(connection)


def _release_free_pages(connection: sqlite3.Connection) -> None:
    (free_pages,) = connection.execute("PRAGMA freelist_count").fetchone()
    if free_pages > _SPARE_PAGES:
        # The pragma frees one page for each step, and only a script is stepped to its end.
        connection.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")


def _empty_log(connection: sqlite3.Connection) -> None:
    """The write-ahead log keeps old copies of pages, and so erased rows. A busy log is left for next time."""
    connection.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
    connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()  # does the copying, and holds nobody up
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

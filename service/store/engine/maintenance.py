"""Removing what is no longer needed from the database. PostgreSQL's autovacuum does most of that itself."""

import sqlite3
import time
from datetime import timedelta

from sqlalchemy import delete

from ..models import IdempotencyKey, now
from .database import Database
from .disk import Disk

KEY_LIFETIME = timedelta(hours=24)

_PAGES_AT_ONCE = 2_048
"""Few enough that other writers hardly wait."""
_SHRINK_SECONDS = 0.5
"""The caller has heartbeats to send, so a large deletion is cleared up in several calls."""
_CHECKPOINT_WAIT_MS = 500
"""How long to wait for readers to leave the log. Writers are held up meanwhile."""


def run_maintenance(database: Database) -> bool:
    """Returns whether to call it again soon, because there is space to give back or the disk is full."""
    urgent = _tidy_files(database, database.disk) if database.disk else False
    with database.nondurable.begin() as connection:
        connection.execute(delete(IdempotencyKey).where(IdempotencyKey.created_at < now() - KEY_LIFETIME))
    return urgent


def _tidy_files(database: Database, disk: Disk) -> bool:
    with database.own_connection() as connection:
        connection.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
        try:
            deadline = time.monotonic() + _SHRINK_SECONDS
            while _free_pages(connection) and time.monotonic() < deadline:
                _release_free_pages(connection, disk)
                _empty_log(connection)
            _empty_log(connection)
        finally:
            if not disk.reserve_is_whole():
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    disk.refill_reserve()
        return _free_pages(connection) > 0 or disk.is_full()


def _free_pages(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA freelist_count").fetchone()[0]


def _release_free_pages(connection: sqlite3.Connection, disk: Disk) -> None:
    """Moves the file's last pages into free ones, and cuts it short. Each move goes through the log."""
    disk.make_room()
    (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
    pages = min(1 + disk.free_bytes() // page_bytes // 4, _PAGES_AT_ONCE)
    # The pragma frees one page for each step, and only a script is stepped to its end.
    connection.executescript(f"PRAGMA incremental_vacuum({pages})")


def _empty_log(connection: sqlite3.Connection) -> None:
    """The write-ahead log keeps old copies of pages, and so erased rows. A busy log is left for next time."""
    connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()  # does the copying, and holds nobody up
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

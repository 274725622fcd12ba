"""Keeping the database small and its query plans good. PostgreSQL's autovacuum does most of that itself."""

from datetime import timedelta

from sqlalchemy import delete

from .database import Database
from .models import IdempotencyKey, now

KEY_LIFETIME = timedelta(hours=24)

_SPARE_PAGES = 2_048
"""Free pages that SQLite may keep for the next upload."""
_PAGES_AT_ONCE = 4_096
"""Few enough that other writers hardly wait."""


def run_maintenance(database: Database) -> None:
    with database.nondurable.begin() as connection:
        connection.execute(delete(IdempotencyKey).where(IdempotencyKey.created_at < now() - KEY_LIFETIME))
    if database.is_sqlite:
        with database.nondurable.connect() as connection:
            if connection.exec_driver_sql("PRAGMA freelist_count").scalar_one() > _SPARE_PAGES:
                # The pragma frees one page for each step, and only a script is stepped to its end.
                connection.connection.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")

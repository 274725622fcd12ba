"""Bringing a database to this release's schema."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from ...errors import Refusal
from .database import Database

_ADVISORY_LOCK = int.from_bytes(b"gaintree")


def upgrade(database: Database) -> None:
    """Applies the missing migrations in one transaction. Hold `migration_lock` if others may do the same."""
    if database.is_sqlite:
        with database.reader.connect() as connection:
            connection.exec_driver_sql("PRAGMA page_size = 16384")  # tables and trees are large values
            connection.exec_driver_sql("PRAGMA auto_vacuum = INCREMENTAL")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    config = Config()
    config.set_main_option("script_location", str(files("gaintree.migrations")).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.writer.begin() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        if current and current not in known:
            raise Refusal(
                "newer_database",
                f"The database was written by a newer release of Gaintree (schema {current}; this release "
                f"knows up to {max(known)}). Upgrade Gaintree, or restore a backup made by this release.",
            )
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


@contextmanager
def migration_lock(database: Database) -> Iterator[None]:
    """Lets servers that start together migrate in turn."""
    if database.disk:
        # The folder is locked, since closing a second handle on the file would drop SQLite's own locks.
        path = Path(database.url.database or "").parent
        if not path.is_dir():
            raise Refusal("bad_setting", f"GAINTREE_DATABASE_URL names a folder that does not exist: {path}")
        if not os.access(path, os.W_OK):
            message = f"GAINTREE_DATABASE_URL names a folder that cannot be written: {path.resolve()}"
            raise Refusal("bad_setting", message)
        database.disk.make_room()  # a start writes a little, and must work on a full disk
        folder = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)
        return
    with database.own_connection() as connection:
        # A blocked statement would deadlock with the holder's CREATE INDEX CONCURRENTLY, hence the polling.
        while not connection.execute("SELECT pg_try_advisory_lock(%s)", [_ADVISORY_LOCK]).fetchone()[0]:
            time.sleep(0.05)
        yield

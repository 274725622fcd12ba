"""The free space beside a SQLite database.

Even a deletion needs some, since it is written to the log first. So a reserve file holds a little space,
which is given back when the disk runs short, and which the database may not grow into.
"""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

_RESERVE_BYTES = 16 << 20


class DiskFull(sqlite3.OperationalError):
    """Like SQLite's own error, but raised while there is still room to delete."""


class Disk:
    def __init__(self, database_file: str) -> None:
        self.file = Path(database_file).resolve()
        self.reserve = Path(f"{self.file}-reserve")

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.file.parent).free

    def is_full(self) -> bool:
        """True a little before writes begin to fail."""
        return self._spare_bytes() < self._reserve_bytes()

    def make_room(self) -> None:
        """Gives the reserve back if the disk is short of space."""
        with suppress(OSError):
            if self.free_bytes() < self._reserve_bytes():
                os.truncate(self.reserve, 0)

    def refill_reserve(self) -> None:
        """Takes the space before another program does, but for a little that heartbeats need."""
        held, wanted = _size(self.reserve), self._reserve_bytes()
        missing = min(wanted - held, self.free_bytes() - wanted // 4)
        if missing > 0:
            with suppress(OSError), self.reserve.open("ab") as reserve:
                reserve.write(os.urandom(missing))  # a file system may compress zeros

    def fit_transaction(self, connection: sqlite3.Connection) -> None:
        """Limits a transaction that has just begun to the space that there is."""
        self.make_room()
        (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
        (pages,) = connection.execute("PRAGMA page_count").fetchone()
        only_in_log = max(pages * page_bytes - _size(self.file), 0)
        spare = max(self._spare_bytes() - only_in_log, 0)
        # A new page is written to the log and then copied. If the copy did not fit, the log would stay full.
        connection.execute(f"PRAGMA max_page_count = {pages + spare // 2 // page_bytes}")
        # Overwriting what is deleted takes as much room in the log. Without it, maintenance erases the pages.
        can_overwrite = spare > pages * page_bytes
        connection.execute(f"PRAGMA secure_delete = {'ON' if can_overwrite else 'FAST'}")

    def _spare_bytes(self) -> int:
        """What is free beyond a whole reserve."""
        return self.free_bytes() + _size(self.reserve) - self._reserve_bytes()

    def _reserve_bytes(self) -> int:
        return min(_RESERVE_BYTES, shutil.disk_usage(self.file.parent).total // 16)


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0

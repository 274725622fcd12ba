"""The free space beside a SQLite database.

Even a deletion needs some, since it is written to the log first. So a reserve file holds a little space,
which other writes and other programs cannot take. A deletion gets it when the disk is short.
"""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

_MIN_RESERVE_BYTES = 4 << 20
_MAX_RESERVE_BYTES = 64 << 20
_MAX_LOG_PAGES = 1_000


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

    def make_room_to_connect(self) -> None:
        """The first connection makes an index of the log, even if it only reads."""
        if not _size(f"{self.file}-shm"):
            self.make_room()

    def reserve_is_whole(self) -> bool:
        return _size(self.reserve) == self._reserve_bytes()

    def refill_reserve(self) -> None:
        """Takes as much of it as there is. Hold the write lock, or a deletion under way may lose its room."""
        wanted = self._reserve_bytes()
        with suppress(OSError), self.reserve.open("ab", buffering=0) as reserve:
            if reserve.tell() > wanted:
                reserve.truncate(wanted)
            else:
                reserve.write(os.urandom(wanted - reserve.tell()))  # a file system may compress zeros

    def fit_transaction(self, connection: sqlite3.Connection) -> None:
        """Limits a transaction that has just begun to the space that there is."""
        (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
        (pages,) = connection.execute("PRAGMA page_count").fetchone()
        only_in_log = max(pages - _size(self.file) // page_bytes, 0)
        spare = max(self._spare_bytes() // page_bytes - only_in_log, 0)
        # A new page is written to the log and then copied to the file. The log cannot be emptied before
        # that, so there must be room for both. The less room there is, the sooner the copy is made.
        connection.execute(f"PRAGMA max_page_count = {pages + spare // 2}")
        connection.execute(f"PRAGMA wal_autocheckpoint = {min(1 + spare // 64, _MAX_LOG_PAGES)}")
        # Overwriting what is deleted takes as much room in the log, and again in a temporary file.
        # Without that room, the pages are erased when maintenance shrinks the file.
        connection.execute(f"PRAGMA secure_delete = {'ON' if spare > 2 * pages else 'FAST'}")

    def _spare_bytes(self) -> int:
        """What would be free with a whole reserve."""
        return self.free_bytes() - max(self._reserve_bytes() - _size(self.reserve), 0)

    def _reserve_bytes(self) -> int:
        """A larger database has more pages that one deletion may change."""
        wanted = _MIN_RESERVE_BYTES + _size(self.file) // 4
        return min(wanted, _MAX_RESERVE_BYTES, shutil.disk_usage(self.file.parent).total // 16)


def _size(file: Path | str) -> int:
    try:
        return os.path.getsize(file)
    except OSError:
        return 0

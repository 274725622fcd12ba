"""Where temporary files go, on a machine whose disk may be read-only or full."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import Refusal

SHARED_MEMORY = "/dev/shm"
_METRICS_PREFIX = "gaintree-metrics-"


def choose_temporary_folder() -> None:
    """A read-only container still has shared memory. Call this before SQLite is loaded and reads TMPDIR."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        if not os.access(SHARED_MEMORY, os.W_OK):
            raise Refusal("bad_setting", "No temporary folder can be written. Set TMPDIR to one.") from None
        os.environ["TMPDIR"] = tempfile.tempdir = SHARED_MEMORY


@contextmanager
def metrics_folder() -> Iterator[str]:
    """Where the web processes share their counters.

    It is in memory if possible, since a process that writes to a mapped file on a full disk is killed.
    """
    parent = SHARED_MEMORY if os.access(SHARED_MEMORY, os.W_OK) else tempfile.gettempdir()
    for folder in Path(parent).glob(f"{_METRICS_PREFIX}*"):
        _remove_if_abandoned(folder)
    with tempfile.TemporaryDirectory(prefix=_METRICS_PREFIX, dir=parent) as own, _locked(own, fcntl.LOCK_EX):
        yield own


def _remove_if_abandoned(folder: Path) -> None:
    """A service that was killed leaves its folder, but not its lock. A new folder may not be locked yet."""
    with suppress(OSError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
        if time.time() > folder.stat().st_mtime + 60:
            shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path | str, how: int) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(handle, how)
        yield
    finally:
        os.close(handle)

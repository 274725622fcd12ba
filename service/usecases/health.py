"""What the health checks and the metrics report."""

from collections.abc import Sequence

from ..store import runs
from ..store.engine.checks import check_writable
from .backend import Backend, Document


def statistics(backend: Backend, latest: int) -> tuple[dict[str, int], Sequence[Document], int]:
    """The number of runs by status, the timings of the latest that succeeded, and the live workers."""
    with backend.read() as session:
        counts, timings = runs.count_by_status(session), runs.latest_timings(session, latest)
    return counts, timings, backend.jobs.live_workers()


def check_database(backend: Backend) -> None:
    """Raises unless the runs can be read, and the database takes writes."""
    with backend.read() as session:
        runs.latest_timings(session, 1)
    check_writable(backend.database)

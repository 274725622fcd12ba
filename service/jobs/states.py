"""A run's way from queued to its end.

Each step is one conditional UPDATE. So a final state never changes, and of two workers that both believe
a run is theirs, only the first writes a result.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, insert, select, update
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..store.changes import ENDED, announce
from ..store.database import Database
from ..store.models import ACTIVE, SCORES, Run, RunCurves, RunMetrics, SortKey, StoredTree, now

_RUNS = Run.metadata.tables["runs"]


class Result(NamedTuple):
    tree_id: str
    summary: dict[str, int]
    document: bytes
    metrics: dict[str, Any] | None
    timing: dict[str, float | None]
    warnings: Sequence[dict[str, str]] = ()
    curves: dict[str, Any] | None = None


def any_queued(database: Database) -> bool:
    with database.reader.connect() as connection:
        return connection.scalar(select(Run.id).where(Run.status == "queued").limit(1)) is not None


def find_runs(session: Session, run_ids: Sequence[str]) -> dict[str, Row]:
    query = select(Run.id, Run.experiment_id, Run.status, Run.worker_id, Run.crashes)
    return {run.id: run for run in session.execute(query.where(Run.id.in_(run_ids)))}


def claim(database: Database, run_id: str, worker_id: str) -> Row | None:
    """The run, now running on this worker; None if it was cancelled, deleted or taken meanwhile."""
    with database.nondurable.begin() as connection:
        return connection.execute(
            update(_RUNS)
            .where(Run.id == run_id, Run.status == "queued")
            .values(status="running", worker_id=worker_id, started_at=now())
            .returning(_RUNS)
        ).first()


def still_held(run: Row) -> ColumnElement[bool]:
    return (Run.id == run.id) & (Run.status == "running") & (Run.worker_id == run.worker_id)


def report_progress(database: Database, run: Row, progress: float) -> bool:
    """Whether the run is still this worker's."""
    with database.nondurable.begin() as connection:
        return connection.execute(update(_RUNS).where(still_held(run)).values(progress=progress)).rowcount > 0


def requeue(session: Session, run: Row) -> bool:
    """False if the run has ended or changed hands since it was read."""
    unchanged = update(_RUNS).filter_by(id=run.id, status=run.status, worker_id=run.worker_id)
    queued = unchanged.values(status="queued", progress=0.0, worker_id=None, started_at=None)
    return session.connection().execute(queued).rowcount > 0


def count_crash(session: Session, which: ColumnElement[bool]) -> None:
    session.execute(update(_RUNS).where(which).values(crashes=Run.crashes + 1))


def end(session: Session, database: Database, which: ColumnElement[bool], **values: Any) -> bool:
    active = update(_RUNS).where(which, Run.status.in_(ACTIVE))
    announce(session, database, ENDED)
    return session.connection().execute(active.values(finished_at=now(), **values)).rowcount > 0


def fail(database: Database, which: ColumnElement[bool], reason: Refusal) -> bool:
    error = {"code": reason.code, "message": str(reason), **reason.place}
    with database.write() as session:
        return end(session, database, which, status="failed", error=error)


def succeed(database: Database, run: Row, result: Result) -> bool:
    metrics = result.metrics
    figures = metrics and {name: value for name, value in metrics.items() if _is_figure(value)}
    outcome = {
        "tree_id": result.tree_id,
        "timing": result.timing,
        "metrics": figures,
        "warnings": result.warnings,
    }
    origin = {name: getattr(run, name) for name in ("dataset_id", "experiment_id", "criterion")}
    origin["run_id"] = run.id
    with database.write() as session:
        if not end(session, database, Run.id == run.id, status="succeeded", progress=1.0, **outcome):
            return False
        write = session.connection().execute
        tree = {"id": result.tree_id, "summary": result.summary, "document": result.document}
        write(insert(StoredTree), origin | tree)
        if result.curves:
            write(insert(RunCurves), {"run_id": run.id, "counts": result.curves})
        if metrics:
            write(insert(RunMetrics), {"run_id": run.id, "metrics": metrics})
            if known := [name for name in SCORES if metrics.get(name) is not None]:
                write(insert(SortKey), [origin | {"metric": name, "value": metrics[name]} for name in known])
        return True


def _is_figure(value: Any) -> bool:
    return value is None or isinstance(value, int | float)

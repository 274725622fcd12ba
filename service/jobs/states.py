"""A job's way from queued to its end.

Each step is one conditional UPDATE. So a final state never changes, and of two workers that both believe
a job is theirs, only the first writes a result.
"""

from collections.abc import Collection
from typing import Any, Protocol

from sqlalchemy import ColumnElement, Connection, func, select, union_all, update
from sqlalchemy.orm import Session, load_only

from ..errors import Refusal
from ..store.engine.changes import ENDED, announce
from ..store.engine.database import Database
from ..store.models import ACTIVE, Evaluation, Job, Run, now

MODELS: tuple[type[Job], ...] = (Run, Evaluation)
"""Every kind of job. Their ids never clash."""

_JOBS = union_all(*(select(model.id, model.status, model.turn) for model in MODELS)).subquery()
_QUEUED = select(_JOBS.c.id).where(_JOBS.c.status == "queued")
_ANY_QUEUED = _QUEUED.limit(1)
_COUNT_QUEUED = _QUEUED.with_only_columns(func.count())


class Result(Protocol):
    """What a job made."""

    @property
    def columns(self) -> dict[str, Any]:
        """For the job's own row."""

    @property
    def logged(self) -> dict[str, Any]:
        """For the log's line."""

    def store(self, connection: Connection, job: Any) -> None:
        """Writes the rest."""


def any_queued(database: Database) -> bool:
    with database.reader.connect() as connection:
        return connection.scalar(_ANY_QUEUED) is not None


def count_queued(session: Session) -> int:
    return session.scalar(_COUNT_QUEUED) or 0


def active_with_turns(session: Session, limit: int) -> list[str]:
    """The ids of jobs that should have a workflow."""
    active = select(_JOBS.c.id).where(_JOBS.c.status.in_(ACTIVE), _JOBS.c.turn.is_not(None))
    return list(session.scalars(active.limit(limit)))


def find(session: Session, ids: Collection[str]) -> dict[str, Job]:
    """The jobs that still exist, with only the columns that recovery reads."""
    found: dict[str, Job] = {}
    for model in MODELS:
        columns = load_only(model.status, model.worker_id, model.crashes, model.finished_at)
        found |= {
            job.id: job for job in session.scalars(select(model).options(columns).where(model.id.in_(ids)))
        }
    return found


def claim(database: Database, job_id: str, worker_id: str) -> Job | None:
    """The job, now running on this worker; None if it was cancelled, deleted or taken meanwhile."""
    with database.nondurable.begin() as connection:
        for model in MODELS:
            # The job is this worker's already if an earlier try committed and its answer was lost.
            free = (model.status == "queued") | held_by(model, worker_id)
            claimed = update(model).where(model.id == job_id, free).returning(model.__table__)
            running = claimed.values(status="running", worker_id=worker_id, started_at=now())
            if row := connection.execute(running).mappings().first():
                return model(**{str(name): value for name, value in row.items()})
    return None


def held_by(model: type[Job], worker_id: str | None) -> ColumnElement[bool]:
    return (model.status == "running") & (model.worker_id == worker_id)


def _unchanged(job: Job) -> ColumnElement[bool]:
    """Holds until the job ends or changes hands."""
    model = type(job)
    return (model.id == job.id) & (model.status == job.status) & (model.worker_id == job.worker_id)


def report_progress(database: Database, job: Job, progress: float) -> bool:
    """Whether the job is still this worker's."""
    with database.nondurable.begin() as connection:
        advanced = update(type(job)).where(_unchanged(job)).values(progress=progress)
        return connection.execute(advanced).rowcount > 0


def requeue(session: Session, job: Job) -> bool:
    """False if the job has ended or changed hands since it was read."""
    unchanged = update(type(job)).where(_unchanged(job))
    queued = unchanged.values(status="queued", progress=0.0, worker_id=None, started_at=None)
    return session.connection().execute(queued).rowcount > 0


def count_crash(session: Session, worker_id: str) -> None:
    for model in MODELS:
        session.connection().execute(
            update(model).where(held_by(model, worker_id)).values(crashes=model.crashes + 1)
        )


def end(
    session: Session, database: Database, model: type[Job], which: ColumnElement[bool], **values: Any
) -> bool:
    active = update(model).where(which, model.status.in_(ACTIVE))
    announce(session, database, ENDED)
    return session.connection().execute(active.values(finished_at=now(), **values)).rowcount > 0


def fail(database: Database, job: Job, reason: Refusal) -> bool:
    """False if the job has ended or changed hands since it was read."""
    error = {"code": reason.code, "message": str(reason), **reason.place}
    with database.write() as session:
        return end(session, database, type(job), _unchanged(job), status="failed", error=error)


def succeed(database: Database, job: Job, result: Result) -> bool:
    model, outcome = type(job), {"status": "succeeded", "progress": 1.0, **result.columns}
    with database.write() as session:
        if not end(session, database, model, model.id == job.id, **outcome):
            return False
        result.store(session.connection(), job)
        return True

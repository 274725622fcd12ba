"""Heartbeats, the recovery of interrupted runs, and the removal of spent jobs.

Every supervisor has a janitor, and any number may work at once. A worker that is wrongly taken for dead
loses its work and nothing else.
"""

import logging
import time
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Row, Update, delete, insert, literal, select, update

from ..errors import Refusal
from ..store.models import ACTIVE, Run, Worker
from . import states
from .queue import FIRST, Jobs

log = logging.getLogger(__name__)

BEAT_SECONDS = 1
_MISSED_SECONDS = 3 * BEAT_SECONDS
_BATCH = 2_000


class Janitor:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self.database = jobs.database
        self.settings = jobs.settings
        self.table = jobs.dbos_table(
            "workflow_status", ["workflow_uuid", "status", "executor_id", "updated_at"]
        )
        self.started_at = self.beat_at = self.trusted_from = time.monotonic()
        self.has_dropped_runs = True

    def beat(self, worker_ids: Sequence[str]) -> None:
        stale = Worker.seen_at < self.database.clock() - 10 * self.settings.takeover_seconds
        with self.database.hasty.begin() as connection:
            connection.execute(delete(Worker).where(Worker.id.in_(worker_ids) | stale))
            for worker_id in worker_ids:
                connection.execute(insert(Worker).values(id=worker_id, seen_at=self.database.clock()))
        if time.monotonic() > self.beat_at + _MISSED_SECONDS:
            # What kept us from the database kept the others too. Let them beat before judging them.
            self.trusted_from = time.monotonic() + _MISSED_SECONDS
        self.beat_at = time.monotonic()

    def dismiss(self, worker_id: str, crashed: bool) -> None:
        """Notes that a worker has ended, which frees its run at once. A crash counts against that run."""
        with self.database.write() as session:
            session.execute(delete(Worker).where(Worker.id == worker_id))
            if crashed:
                session.execute(_count_crash((Run.status == "running") & (Run.worker_id == worker_id)))

    def sweep(self) -> None:
        """Gives a new job to each active run that has lost its worker, and deletes spent jobs."""
        job = self.table.c
        taken = (
            select(
                self.table,
                Run.status.label("run_status"),
                Run.crashes,
                (self.database.clock() - Worker.seen_at).label("silence"),
                (self.database.clock() - job.updated_at / literal(1000.0)).label("age"),
            )
            .outerjoin(Run, Run.id == job.workflow_uuid)
            .outerjoin(Worker, Worker.id == job.executor_id)
            .where(job.status != "ENQUEUED")
        )
        with self.database.read() as session:
            found = session.execute(taken).all()
        spent = []
        for row in found:
            if row.status == "PENDING" and not self._is_abandoned(row):
                continue
            if row.run_status in ACTIVE:
                self._restart(row)
            else:
                spent.append(row.workflow_uuid)
                self.has_dropped_runs |= row.run_status in (None, "cancelled")
        if self.has_dropped_runs:
            # One cancelled or deleted run suggests more, whose jobs would each wake a worker for nothing.
            dropped = self._dropped_jobs()
            self.has_dropped_runs = len(dropped) == _BATCH
            spent += dropped
        if spent:
            self.jobs.client.delete_workflows(spent)

    def _is_abandoned(self, job: Row) -> bool:
        if job.silence is None:
            return True
        if time.monotonic() < self.trusted_from:
            return False
        # Just after a start, a silent worker is most likely our predecessor's.
        just_started = time.monotonic() < self.started_at + 2 * _MISSED_SECONDS
        patience = _MISSED_SECONDS if just_started else self.settings.takeover_seconds
        return job.silence > patience or (job.run_status == "queued" and job.age > patience)

    def _restart(self, row: Row) -> None:
        run_id, job = row.workflow_uuid, self.table.c
        if row.crashes >= self.settings.run_attempts:
            message = (
                f"The run's worker died {row.crashes} times while working on it (GAINTREE_RUN_ATTEMPTS). "
                "The usual causes are a machine out of memory and a faulty plug-in criterion."
            )
            states.fail(self.database, Run.id == run_id, Refusal("worker_died", message))
            log.error("Run failed", extra={"run_id": run_id, "code": "worker_died"})
            return
        unchanged = delete(self.table).where(job.workflow_uuid == run_id, job.updated_at == row.updated_at)
        with self.database.write() as session:
            if not session.connection().execute(unchanged).rowcount:
                return  # another janitor was first
            if row.status == "ERROR":
                session.execute(_count_crash(Run.id == run_id))
            states.requeue(session, self.database, run_id)
            self.jobs.add_job(session, run_id, priority=FIRST)
        log.warning("Run queued again", extra={"run_id": run_id, "worker_id": row.executor_id})

    def _dropped_jobs(self) -> list[str]:
        job = self.table.c
        needed = select(Run.id).where(Run.id == job.workflow_uuid, Run.status.in_(ACTIVE)).exists()
        with self.database.read() as session:
            query = select(job.workflow_uuid).where(job.status == "ENQUEUED", ~needed)
            return list(session.scalars(query.limit(_BATCH)))


def _count_crash(which: ColumnElement[bool]) -> Update:
    return update(Run).where(which).values(crashes=Run.crashes + 1)

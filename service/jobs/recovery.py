"""Heartbeats, the retry of interrupted runs, and the removal of jobs that are no longer needed.

A job is deleted only after the job that takes its place has been stored, so no run is ever lost. Every
supervisor does this work, and any number may do it at once. A worker that is wrongly taken for dead loses
its work and nothing else.
"""

import logging
import time
from collections.abc import Sequence

from dbos import WorkflowStatus
from sqlalchemy import Row, delete, insert, select

from ..errors import Refusal
from ..store.models import ACTIVE, Heartbeat, Run
from . import states
from .queue import Jobs, run_id_of

log = logging.getLogger(__name__)

_MISSED_BEATS = 3
_WAITING_JOBS_AT_ONCE = 1_000
_STARTED = ["PENDING", "SUCCESS", "ERROR"]


class Recovery:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self.database = jobs.database
        self.settings = jobs.settings
        self.beat_seconds = min(1.0, self.settings.takeover_seconds / _MISSED_BEATS)
        self.missed_seconds = _MISSED_BEATS * self.beat_seconds
        self.started_at = self.beat_at = self.trusted_from = time.monotonic()

    def beat(self, worker_ids: Sequence[str]) -> None:
        """Records that these workers are alive."""
        stale = Heartbeat.seen_at < self.database.clock() - 10 * self.settings.takeover_seconds
        with self.database.nondurable.begin() as connection:
            connection.execute(delete(Heartbeat).where(Heartbeat.id.in_(worker_ids) | stale))
            for worker_id in worker_ids:
                connection.execute(insert(Heartbeat).values(id=worker_id, seen_at=self.database.clock()))
        if time.monotonic() > self.beat_at + self.missed_seconds:
            # What kept us from the database probably kept the other machines too, so they get time to beat.
            self.trusted_from = time.monotonic() + self.missed_seconds
        self.beat_at = time.monotonic()

    def record_exit(self, worker_id: str, crashed: bool) -> None:
        """Lets the next sweep retry the worker's run. A crash counts against that run."""
        with self.database.write() as session:
            session.execute(delete(Heartbeat).where(Heartbeat.id == worker_id))
            if crashed:
                states.count_crash(session, (Run.status == "running") & (Run.worker_id == worker_id))

    def sweep(self) -> None:
        """Retries each active run that has lost its job, and deletes the jobs that are obsolete."""
        list_jobs = self.jobs.client.list_workflows
        jobs = list_jobs(status=_STARTED, load_output=False)
        jobs += list_jobs(status="ENQUEUED", limit=_WAITING_JOBS_AT_ONCE, load_output=False)
        with self.database.read() as session:
            runs = states.find_runs(session, [run_id_of(job.workflow_id) for job in jobs])
            seen_at = dict(session.execute(select(Heartbeat.id, Heartbeat.seen_at)).all())
            deadline = session.execute(select(self.database.clock())).scalar_one() - self._allowed_silence()
        live_workers = {worker_id for worker_id, seen in seen_at.items() if seen >= deadline}

        obsolete = []
        for job in jobs:
            run = runs.get(run_id_of(job.workflow_id))
            if not _is_needed(job, run, live_workers, deadline) and self._replace(job, run):
                obsolete.append(job.workflow_id)
        if obsolete:
            self.jobs.client.delete_workflows(obsolete)

    def _allowed_silence(self) -> float:
        if time.monotonic() < self.trusted_from:
            return float("inf")
        # Just after a start, a silent worker most likely belonged to the supervisor that we replace.
        just_started = time.monotonic() < self.started_at + 2 * self.missed_seconds
        return self.missed_seconds if just_started else self.settings.takeover_seconds

    def _replace(self, job: WorkflowStatus, run: Row | None) -> bool:
        """Does what the job has left undone, and says whether the job may now be deleted."""
        if run and run.status in ACTIVE:
            if run.crashes < self.settings.run_attempts:
                return self._retry(job, run)
            self._give_up(run)
        experiment_id = job.input and job.input["kwargs"].get("experiment_id")
        if experiment_id and job.status != "SUCCESS":
            self.jobs.enqueue_next(run_id_of(job.workflow_id), experiment_id)
        return True

    def _retry(self, job: WorkflowStatus, run: Row) -> bool:
        with self.database.write() as session:
            if not states.requeue(session, run):
                return False
            if job.status == "ERROR":
                states.count_crash(session, Run.id == run.id)
            self.jobs.retry(session, run.id, run.experiment_id)
        log.warning("Run queued again", extra={"run_id": run.id, "worker_id": job.executor_id})
        return True

    def _give_up(self, run: Row) -> None:
        message = (
            f"The run's worker died {run.crashes} times while working on it (GAINTREE_RUN_ATTEMPTS). "
            "The usual causes are a machine out of memory and a faulty plug-in criterion."
        )
        if states.fail(self.database, Run.id == run.id, Refusal("worker_died", message)):
            log.error("Run failed", extra={"run_id": run.id, "code": "worker_died"})


def _is_needed(job: WorkflowStatus, run: Row | None, live_workers: set[str], deadline: float) -> bool:
    """Whether a worker will take the job, or a live one is at work on it. If not, it is replaced or deleted.

    `run` is None if it was deleted. `deadline` is the time by which a worker must have been heard from.
    """
    if job.status == "ENQUEUED":
        return run is not None and run.status != "cancelled"
    if run and run.status == "running" and run.worker_id in live_workers:
        return job.status != "ERROR"  # even a job that has ended stays, since it may be the run's only one
    never_claimed = run and run.status == "queued" and (job.updated_at or 0) / 1000 < deadline
    return job.status == "PENDING" and job.executor_id in live_workers and not never_claimed

"""Heartbeats, the retry of interrupted jobs, and the removal of workflows that are no longer needed.

Each sweep holds the jobs to one rule, whatever broke it: an active job is with a live worker, or has a
workflow that a worker will take, or waits behind a run of its experiment that has one. Every supervisor does
this work, and any number may do it at once. A worker that is wrongly taken for dead loses its work and
nothing else.
"""

import logging
import time
from collections.abc import Sequence
from functools import partial

from dbos import WorkflowStatus
from sqlalchemy import delete, func, insert, select

from ..errors import Refusal
from ..store.models import ACTIVE, Heartbeat, Job, Run
from . import states
from .events import log_job
from .queue import Jobs, job_id_of

_MISSED_BEATS = 3
_WAITING_AT_ONCE = 1_000
_STARTED = ["PENDING", "SUCCESS", "ERROR"]

_STALLED_EXPERIMENTS = (
    select(Run.experiment_id)
    .where(Run.status == "queued")
    .group_by(Run.experiment_id)
    .having(func.count(Run.turn) == 0)
)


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
        """Lets the next sweep retry the worker's job. A crash counts against that job."""
        with self.database.write() as session:
            session.execute(delete(Heartbeat).where(Heartbeat.id == worker_id))
            if crashed:
                states.count_crash(session, worker_id)

    def sweep(self) -> None:
        """Retries each job that nobody would finish, and deletes the workflows that are obsolete."""
        workflows, job_ids = self._list_workflows()
        with self.database.read() as session:
            jobs = states.find(session, job_ids)
            stalled = session.scalars(_STALLED_EXPERIMENTS).all()
            seen_at = dict(session.execute(select(Heartbeat.id, Heartbeat.seen_at)).all())
            deadline = session.execute(select(self.database.clock())).scalar_one() - self._allowed_silence()
        live_workers = {worker_id for worker_id, seen in seen_at.items() if seen >= deadline}

        safe = {job.id for job in jobs.values() if job.status == "running" and job.worker_id in live_workers}
        obsolete = []
        for workflow in workflows:
            job_id = job_id_of(workflow.workflow_id)
            if _is_needed(workflow, jobs.get(job_id), live_workers, deadline):
                safe.add(job_id)
            else:
                obsolete.append(workflow.workflow_id)
        for job in jobs.values():
            if job.status in ACTIVE and job.id not in safe:
                self._recover(job)
        for experiment_id in filter(None, stalled):
            self.jobs.enqueue_next(experiment_id)
        if obsolete:
            self.jobs.client.delete_workflows(obsolete)

    def _list_workflows(self) -> tuple[list[WorkflowStatus], set[str]]:
        """The workflows, and the ids of the jobs that can be judged by them.

        Each read comes before that of the next stage, so that nothing is missed for moving on meanwhile.
        """
        with self.database.read() as session:
            expected = states.active_with_turns(session, 2 * _WAITING_AT_ONCE)
        list_workflows = partial(self.jobs.client.list_workflows, load_input=False, load_output=False)
        waiting = list_workflows(status="ENQUEUED", limit=_WAITING_AT_ONCE)
        workflows = waiting + list_workflows(status=_STARTED)
        job_ids = {job_id_of(workflow.workflow_id) for workflow in workflows}
        if len(waiting) < _WAITING_AT_ONCE:  # only a whole list shows that a workflow is missing
            job_ids.update(expected)
        return workflows, job_ids

    def _allowed_silence(self) -> float:
        if time.monotonic() < self.trusted_from:
            return float("inf")
        # Just after a start, a silent worker most likely belonged to the supervisor that we replace.
        just_started = time.monotonic() < self.started_at + 2 * self.missed_seconds
        return self.missed_seconds if just_started else self.settings.takeover_seconds

    def _recover(self, job: Job) -> None:
        if job.crashes >= self.settings.run_attempts:
            self._give_up(job)
            return
        with self.database.write() as session:
            if not states.requeue(session, job):
                return
            self.jobs.retry(session, job)
        log_job(logging.WARNING, job, "queued again", worker_id=job.worker_id)

    def _give_up(self, job: Job) -> None:
        message = (
            f"The {job.kind}'s worker died {job.crashes} times while working on it (GAINTREE_RUN_ATTEMPTS). "
            "The usual causes are a machine out of memory and a faulty plug-in criterion."
        )
        if states.fail(self.database, job, Refusal("worker_died", message)):
            log_job(logging.ERROR, job, "failed", code="worker_died")


def _is_needed(workflow: WorkflowStatus, job: Job | None, live_workers: set[str], deadline: float) -> bool:
    """Whether a worker will take the workflow, or a live one is at work on it.

    `job` is None if it was deleted. `deadline` is the time by which a worker must have been heard from.
    """
    if workflow.status == "ENQUEUED":
        return job is not None and job.status != "cancelled"
    if workflow.status != "PENDING" or workflow.executor_id not in live_workers:
        return False
    if job is None:
        return True  # the worker is about to notice
    if job.status == "running":
        return job.worker_id == workflow.executor_id
    # The worker is about to claim the job or has just let it go, unless DBOS failed to start or end it.
    finished_at = job.finished_at.timestamp() if job.finished_at else 0
    return max((workflow.updated_at or 0) / 1000, finished_at) >= deadline

"""The job queue. A job is a DBOS workflow that tells one worker to perform one run.

An experiment starts with one job, and the worker that takes a job adds the next at the back of the queue.
So experiments and single runs take turns, and a request adds one job however many runs it has.

A run may come to have two jobs. That is harmless, since only one worker can claim the run.
"""

from collections.abc import Sequence

from dbos import DBOS, DBOSClient, EnqueueOptions
from sqlalchemy import ColumnElement, Engine, func, select
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..settings import Settings
from ..store.changes import QUEUED, announce
from ..store.database import Database
from ..store.models import Heartbeat, Run, new_id
from ..store.schema import migration_lock, upgrade
from . import states
from .waiting import Waiters

APPLICATION = "gaintree"
QUEUE = "runs"
WORKFLOW = "perform_run"

_RETRY_PRIORITY, _NORMAL_PRIORITY = 1, 2
"""DBOS starts the job with the lowest number, and among equals the oldest."""


class QueueFull(Refusal):
    """The same request will be accepted once the workers have caught up."""


def migrate(database: Database) -> None:
    """Brings our tables and DBOS's up to date. Any number of processes may do so at once."""
    with migration_lock(database):
        upgrade(database)
        DBOS.migrate(database.url.render_as_string(hide_password=False))
        # One job at a time in a process, so that a run which kills its worker takes no other with it.
        _client(database.writer).register_queue(QUEUE, worker_concurrency=1, polling_interval_sec=10)


def run_id_of(job_id: str) -> str:
    """A run's first job has the run's id, and each retry adds a suffix to that."""
    return job_id.partition("/")[0]


class Jobs:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        self.client = _client(database.nondurable)
        self.wait = Waiters(database).wait

    def enqueue(self, session: Session, runs: Sequence[Run]) -> None:
        """Stores a single run, or all the runs of an experiment, in one transaction with the first job."""
        waiting = session.scalar(select(func.count()).where(Run.status == "queued")) or 0
        if waiting + len(runs) > self.settings.max_queued_runs:
            raise QueueFull(
                "queue_full",
                f"The queue holds {waiting:,} runs and takes {self.settings.max_queued_runs:,} at most "
                f"(GAINTREE_MAX_QUEUED_RUNS), so {len(runs):,} more do not fit. Try again later.",
            )
        session.add_all(runs)
        session.flush()
        self._add_job(session, min(run.id for run in runs), runs[0].experiment_id, _NORMAL_PRIORITY)
        announce(session, self.database, QUEUED, listeners=len(runs))

    def enqueue_next(self, run_id: str, experiment_id: str) -> None:
        """Gives the experiment's next queued runs a job, unless they have one. `run_id` may be deleted."""
        # With one job ahead, several workers would have to wait for each other between short runs.
        ahead = 2 if self.live_workers() > 1 else 1
        later = select(Run.id).where(
            Run.experiment_id == experiment_id, Run.status == "queued", Run.id > run_id
        )
        with self.database.write() as session:
            for next_id in session.scalars(later.order_by(Run.id).limit(ahead)).all():
                self._add_job(session, next_id, experiment_id, _NORMAL_PRIORITY)

    def retry(self, session: Session, run_id: str, experiment_id: str | None) -> None:
        """Gives an interrupted run a new job, at the front of the queue."""
        self._add_job(session, f"{run_id}/{new_id()}", experiment_id, _RETRY_PRIORITY)
        announce(session, self.database, QUEUED)

    def cancel(self, session: Session, which: ColumnElement[bool]) -> bool:
        """Ends the active runs among `which`, and says if there were any. Their workers notice, and stop."""
        return states.end(session, self.database, which, status="cancelled")

    def live_workers(self) -> int:
        fresh = Heartbeat.seen_at > self.database.clock() - self.settings.takeover_seconds
        with self.database.read() as session:
            return session.scalar(select(func.count()).where(fresh)) or 0

    def _add_job(self, session: Session, job_id: str, experiment_id: str | None, priority: int) -> None:
        options = EnqueueOptions(
            workflow_name=WORKFLOW, queue_name=QUEUE, workflow_id=job_id, priority=priority
        )
        self.client.enqueue_in_transaction(session, options, experiment_id=experiment_id)


def _client(engine: Engine) -> DBOSClient:
    return DBOSClient(
        system_database_engine=engine, application_name=APPLICATION, lazy=True, retry_connection_errors=False
    )

"""The queue. A job is a run or an evaluation, and a DBOS workflow tells one worker to perform it.

An experiment's runs join the queue one by one, each when the one before it starts. So experiments and single
jobs take turns, and a request adds one workflow however many runs it has.

A job may come to have two workflows. That is harmless, since only one worker can claim the job.
"""

from collections.abc import Sequence
from typing import Any

from dbos import DBOS, DBOSClient, EnqueueOptions
from sqlalchemy import ColumnElement, Connection, Engine, func, insert, select, update
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..settings import Settings
from ..store.engine.changes import QUEUED, announce
from ..store.engine.database import Database
from ..store.engine.schema import migration_lock, upgrade
from ..store.models import Heartbeat, Job, Run, new_id
from . import states
from .turns import next_turn
from .waiting import Waiters

APPLICATION = "gaintree"
QUEUE = "runs"
WORKFLOW = "perform_run"

_FRONT = 0
"""A turn that is before all others."""
_MAX_PRIORITY = 2**31 - 1


class QueueFull(Refusal):
    """The same request will be accepted once the workers have caught up."""


def migrate(database: Database) -> None:
    """Brings our tables and DBOS's up to date. Any number of processes may do so at once."""
    with migration_lock(database):
        upgrade(database)
        DBOS.migrate(database.url.render_as_string(hide_password=False))
        # One job at a time in a process, so that a job which kills its worker takes no other with it.
        _client(database.writer).register_queue(QUEUE, worker_concurrency=1, polling_interval_sec=10)


def job_id_of(workflow_id: str) -> str:
    """A job's first workflow has the job's id, and each retry adds a suffix to that."""
    return workflow_id.partition("/")[0]


class Jobs:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        self.client = _client(database.nondurable)
        self.wait = Waiters(database).wait

    def enqueue(self, session: Session, job: Job) -> None:
        """Stores a single run or an evaluation, in one transaction with its workflow."""
        self._check_room(session, 1)
        job.turn = next_turn(session.connection(), job.size)
        session.add(job)
        session.flush()
        self._add_workflow(session.connection(), job.id, job.turn)
        announce(session, self.database, QUEUED)

    def enqueue_experiment(self, session: Session, runs: Sequence[dict[str, Any]]) -> None:
        """Stores an experiment's runs, given as their columns in order of id, and queues the first."""
        self._check_room(session, len(runs))
        session.connection().execute(insert(Run), runs)
        self._give_turn(session.connection(), runs[0]["id"], runs[0]["size"], runs[0]["experiment_id"])
        announce(session, self.database, QUEUED, listeners=len(runs))

    def enqueue_next(self, experiment_id: str) -> None:
        """Gives the experiment's next queued runs their turns, unless they have them."""
        # With one run ahead, several workers would have to wait for each other between short runs.
        ahead = 2 if self.live_workers() > 1 else 1
        queued = select(Run.id, Run.size, Run.turn).filter_by(experiment_id=experiment_id, status="queued")
        with self.database.read() as session:
            next_runs = session.execute(queued.order_by(Run.id).limit(ahead)).all()
        for run in next_runs:
            if run.turn is None:
                with self.database.nondurable.begin() as connection:  # recovery would do it again
                    self._give_turn(connection, run.id, run.size, experiment_id)

    def retry(self, session: Session, job: Job) -> None:
        """Gives an interrupted job a new workflow, at the front of the queue."""
        self._add_workflow(session.connection(), f"{job.id}/{new_id()}", _FRONT)
        announce(session, self.database, QUEUED)

    def cancel(self, session: Session, which: ColumnElement[bool], model: type[Job] = Run) -> bool:
        """Ends the active jobs among `which`, and says if there were any. Their workers notice, and stop."""
        return states.end(session, self.database, model, which, status="cancelled")

    def live_workers(self) -> int:
        fresh = Heartbeat.seen_at > self.database.clock() - self.settings.takeover_seconds
        with self.database.read() as session:
            return session.scalar(select(func.count()).where(fresh)) or 0

    def _check_room(self, session: Session, new: int) -> None:
        waiting = states.count_queued(session)
        if waiting + new > self.settings.max_queued_runs:
            raise QueueFull(
                "queue_full",
                f"The queue holds {waiting:,} jobs and takes {self.settings.max_queued_runs:,} at most "
                f"(GAINTREE_MAX_QUEUED_RUNS), so {new:,} more do not fit. Try again later.",
            )

    def _give_turn(self, connection: Connection, run_id: str, size: int, experiment_id: str) -> None:
        turn = next_turn(connection, size)
        if connection.execute(update(Run).filter_by(id=run_id, turn=None).values(turn=turn)).rowcount:
            self._add_workflow(connection, run_id, turn, experiment_id)

    def _add_workflow(
        self, connection: Connection, workflow_id: str, turn: int, experiment_id: str | None = None
    ) -> None:
        """DBOS starts the workflow with the lowest priority, counted from 1, and among equals the oldest."""
        priority = min(turn + 1, _MAX_PRIORITY)
        options = EnqueueOptions(
            workflow_name=WORKFLOW, queue_name=QUEUE, workflow_id=workflow_id, priority=priority
        )
        self.client.enqueue_in_transaction(connection, options, experiment_id=experiment_id)


def _client(engine: Engine) -> DBOSClient:
    return DBOSClient(
        system_database_engine=engine, application_name=APPLICATION, lazy=True, retry_connection_errors=False
    )

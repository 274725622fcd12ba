"""The job queue as the API sees it. Each run has one DBOS job, under the run's own id."""

from collections.abc import Iterable, Sequence

from dbos import DBOS, DBOSClient, EnqueueOptions
from sqlalchemy import ColumnElement, TableClause, column, func, insert, select, table
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..settings import Settings
from ..store.changes import QUEUED, announce
from ..store.database import Database
from ..store.models import Run, Worker
from ..store.schema import migration_lock, upgrade
from . import states
from .waiting import Waiters

APPLICATION = "gaintree"
QUEUE = "runs"
WORKFLOW = "perform_run"
FIRST = 1
"""The highest priority, kept for interrupted runs."""


class QueueFull(Refusal):
    """The same request will be accepted once the workers have caught up."""


def migrate(database: Database) -> None:
    """Brings our tables and DBOS's up to date. Any number of processes may do so at once."""
    with migration_lock(database):
        upgrade(database)
        DBOS.migrate(database.url.render_as_string(hide_password=False))
        # One slot a process, so that a run which kills its worker takes no other with it.
        connect(database).register_queue(QUEUE, worker_concurrency=1, polling_interval_sec=10)


def connect(database: Database) -> DBOSClient:
    return DBOSClient(
        system_database_engine=database.writer,
        application_name=APPLICATION,
        lazy=True,
        retry_connection_errors=False,
    )


class Jobs:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        self.client = connect(database)
        self.wait = Waiters(database).wait

    def enqueue(self, session: Session, runs: Sequence[Run]) -> None:
        """Stores new runs and their jobs in the caller's transaction, so neither exists without the other."""
        waiting = session.scalar(select(func.count()).where(Run.status == "queued")) or 0
        if waiting + len(runs) > self.settings.max_queued_runs:
            raise QueueFull(
                "queue_full",
                f"The queue holds {waiting:,} runs and takes {self.settings.max_queued_runs:,} at most "
                f"(GAINTREE_MAX_QUEUED_RUNS), so {len(runs):,} more do not fit. Try again later.",
            )
        session.add_all(runs)
        session.flush()
        # Every request's first run goes before any request's second, so nothing waits out a large experiment.
        first, *others = runs
        self.add_job(session, first.id, FIRST + 1)
        self._copy_job(
            session, first.id, {run.id: priority for priority, run in enumerate(others, FIRST + 2)}
        )
        announce(session, self.database, QUEUED, listeners=len(runs))

    def add_job(self, session: Session, run_id: str, priority: int) -> None:
        options = EnqueueOptions(
            workflow_name=WORKFLOW, queue_name=QUEUE, workflow_id=run_id, priority=priority
        )
        self.client.enqueue_in_transaction(session, options)

    def _copy_job(self, session: Session, model_id: str, priorities: dict[str, int]) -> None:
        """Jobs differ only in id and priority. DBOS adds one at a time, holding SQLite's lock for seconds."""
        if not priorities:
            return
        for name in ("workflow_status", "workflow_input"):
            source = self.dbos_table(name, ["workflow_uuid"])
            model = session.execute(select("*").where(source.c.workflow_uuid == model_id)).mappings().one()
            copies = [{**model, "workflow_uuid": job, "priority": rank} for job, rank in priorities.items()]
            session.connection().execute(insert(self.dbos_table(name, map(str, model))), copies)

    def dbos_table(self, name: str, columns: Iterable[str]) -> TableClause:
        """For the little that DBOS's API cannot do. This is why its version is pinned exactly."""
        return table(name, *map(column, columns), schema=None if self.database.is_sqlite else "dbos")

    def cancel(self, session: Session, which: ColumnElement[bool]) -> None:
        """Ends the active runs among `which`. Their workers notice, and stop."""
        states.end(session, self.database, which, status="cancelled")

    def live_workers(self) -> int:
        fresh = Worker.seen_at > self.database.clock() - self.settings.takeover_seconds
        with self.database.read() as session:
            return session.scalar(select(func.count()).where(fresh)) or 0

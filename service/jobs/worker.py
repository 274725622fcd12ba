"""A worker process. It takes one job at a time, and holds the build to its limits."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any, NoReturn, TypeVar

import psutil
from dbos import DBOS, DBOSConfig
from sqlalchemy import Dialect, Row, event

from ..errors import Refusal
from ..learn import Cancelled
from ..store.changes import QUEUED, changes
from ..store.database import UNAVAILABLE, Database
from ..store.datasets import load_table
from ..table import Table
from . import states
from .execution import RunExecution
from .queue import APPLICATION, QUEUE, WORKFLOW, Jobs, run_id_of

log = logging.getLogger(__name__)
T = TypeVar("T")

_NICENESS = 5
"""Requests go before builds."""
_CHECK_SECONDS = 0.05
_CHECKS_PER_REPORT = 4
_STOP_SECONDS = 0.5
_FORGET_TABLES_SECONDS = 120


class Worker:
    def __init__(self, worker_id: str, jobs: Jobs) -> None:
        self.id = worker_id
        self.jobs = jobs
        self.database = jobs.database
        self.settings = jobs.settings
        self.busy = threading.Lock()
        self.builder = ThreadPoolExecutor(1)
        self.table = lru_cache(maxsize=2)(self._load_table)
        self.busy_at = 0.0

    def work(self, poll_seconds: float) -> None:
        """Never returns. DBOS polls slowly, so this thread wakes it when there is a run and room for it."""
        os.nice(_NICENESS)
        self._launch()
        log.info("Worker ready", extra={"worker_id": self.id})
        for _ in changes(self.database, QUEUED, poll_seconds):
            with suppress(*UNAVAILABLE):
                self._drain_queue()
            if time.monotonic() > self.busy_at + _FORGET_TABLES_SECONDS:
                self.table.cache_clear()

    def _launch(self) -> None:
        @DBOS.step()
        def enqueue_next(run_id: str, experiment_id: str) -> None:
            _retrying(self.jobs.enqueue_next, run_id, experiment_id)

        # Recovery counts crashes, since DBOS's count would include every restart of the service.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
        def perform_run(experiment_id: str | None = None) -> None:
            run_id = run_id_of(DBOS.workflow_id or "")
            with self.busy:
                if experiment_id:
                    enqueue_next(run_id, experiment_id)
                if run := _retrying(states.claim, self.database, run_id, self.id):
                    self._perform(run)
                self.busy_at = time.monotonic()

        # DBOS backs off for up to a minute when it cannot connect, so its engine does the waiting instead.
        engine = Database(self.settings.database_url).nondurable
        event.listen(engine, "do_connect", _connect_retrying)
        config = DBOSConfig(
            name=APPLICATION,
            application_version="1",  # constant, so that a new release takes the old one's jobs
            executor_id=self.id,
            system_database_url=self.database.url.render_as_string(hide_password=False),
            system_database_engine=engine,
            run_migrations=False,
            use_listen_notify=False,
            notification_listener_polling_interval_sec=60,
            log_level="WARNING",
        )
        DBOS(config=config).launch()

    def _drain_queue(self) -> None:
        began = time.monotonic()
        while self._wants_job():
            DBOS.wake_queue(QUEUE)
            # Back off, since a queued run may have no job to take yet, as when a dead worker holds it.
            idle_seconds = time.monotonic() - max(began, self.busy_at)
            time.sleep(min(0.004 + idle_seconds / 2, 0.25))

    def _wants_job(self) -> bool:
        """Blocks for as long as this worker is busy."""
        with self.busy:
            return states.any_queued(self.database)

    def _load_table(self, dataset_id: str) -> Table:
        def load() -> Table:
            with self.database.read() as session:
                return load_table(session, dataset_id)

        return _retrying(load)

    def _perform(self, run: Row) -> None:
        log.info("Run started", extra={"run_id": run.id, "worker_id": self.id})
        build = RunExecution(run, self.table, self.settings.build_threads)
        try:
            result = self._watch(build)
            if not _retrying(states.succeed, self.database, run, result):
                raise Cancelled
        except Cancelled:
            log.info("Run was cancelled, deleted or taken over", extra={"run_id": run.id})
        except Refusal as reason:
            self._fail(run, reason)
        except MemoryError:
            self._fail(run, Refusal("memory_limit", "The run asked for more memory than its machine has."))
        except Exception as error:
            log.exception("Run raised an error", extra={"run_id": run.id})
            self._fail(run, Refusal("build_failed", f"The build failed with {type(error).__name__}."))
        else:
            log.info("Run succeeded", extra={"run_id": run.id, "tree_id": result.tree_id, **result.timing})

    def _watch(self, build: RunExecution) -> states.Result:
        started, held = time.monotonic(), _resident_bytes()
        outcome = self.builder.submit(build.execute)
        for check in count(1):
            if wait([outcome], _CHECK_SECONDS).done:
                break
            if reason := self._broken_limit(time.monotonic() - started, _resident_bytes() - held):
                build.cancel()
                self._fail(build.run, reason)
                _exit_process()
            if check % _CHECKS_PER_REPORT == 0 and not self._report(build):
                build.cancel()
                if not wait([outcome], _STOP_SECONDS).done:
                    _exit_process()
        return outcome.result()

    def _report(self, build: RunExecution) -> bool:
        try:
            return states.report_progress(self.database, build.run, build.progress)
        except UNAVAILABLE:
            return True

    def _broken_limit(self, seconds: float, memory: int) -> Refusal | None:
        advice = "Ask for fewer folds or a smaller tree, or have the limit raised."
        if seconds > (limit := self.settings.run_seconds):
            broken = f"time limit of {limit:g} seconds (GAINTREE_RUN_SECONDS)"
            return Refusal("time_limit", f"The run passed its {broken}. {advice}")
        if memory > (limit := self.settings.run_memory_bytes):
            broken = f"memory limit of {limit >> 20:,} MiB (GAINTREE_RUN_MEMORY_BYTES)"
            return Refusal("memory_limit", f"The run passed its {broken}. {advice}")
        return None

    def _fail(self, run: Row, reason: Refusal) -> None:
        if _retrying(states.fail, self.database, states.still_held(run), reason):
            log.warning("Run failed", extra={"run_id": run.id, "code": reason.code})


def _resident_bytes() -> int:
    return psutil.Process().memory_info().rss


def _exit_process() -> NoReturn:
    """This is the one sure way to stop a build and free its memory. The supervisor starts another."""
    os._exit(0)


def _connect_retrying(dialect: Dialect, _record: Any, arguments: Any, options: Any) -> Any:
    return _retrying(lambda: dialect.connect(*arguments, **options))


def _retrying(action: Callable[..., T], *arguments: Any) -> T:
    """Calls `action` again each second for as long as the database is down or full."""
    while True:
        try:
            return action(*arguments)
        except UNAVAILABLE:
            log.warning("Waiting for the database", exc_info=True)
            time.sleep(1)

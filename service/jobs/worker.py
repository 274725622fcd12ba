"""A worker process. It takes one job at a time, and holds it to its limits.

When it cannot be sure of its own state, it exits. The supervisor starts another, and recovery queues again
any job that had not ended.
"""

import gc
import logging
import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

import psutil
from dbos import DBOS, DBOSConfig
from sqlalchemy import Dialect, event

from ..errors import Refusal
from ..learn import Cancelled
from ..store.datasets import load_table
from ..store.engine.changes import QUEUED, changes
from ..store.engine.database import UNAVAILABLE, Database
from ..store.models import Evaluation, Job, Run
from ..store.shared_options import whole_options
from ..table import Table
from . import states
from .evaluation import EvaluationExecution
from .events import log_job
from .execution import RunExecution
from .outages import retrying
from .queue import APPLICATION, QUEUE, WORKFLOW, Jobs, job_id_of

log = logging.getLogger(__name__)

Execution = RunExecution | EvaluationExecution

_NICENESS = 5
_CHECK_SECONDS = 0.05
_CHECKS_PER_REPORT = 4
_STOP_SECONDS = 0.5
_IDLE_SECONDS = 120
"""After this long without a job, a worker gives its memory back."""
_SPARE_BYTES = 128 << 20
"""How much a worker may have grown once it has given its memory back."""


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
        self.released = True
        self.bytes_at_start = 0

    def work(self, poll_seconds: float) -> None:
        """Never returns. DBOS polls slowly, so this thread wakes it when there is a job and room for it."""
        _give_way_to_requests()
        threading.excepthook = lambda failure: _crash(failure.exc_value)
        self.bytes_at_start = _resident_bytes()
        self._launch()
        log.info("Worker ready", extra={"worker_id": self.id})
        for _ in changes(self.database, QUEUED, poll_seconds):
            with suppress(*UNAVAILABLE):
                self._drain_queue()
            with self.busy:
                if not self.released and time.monotonic() > self.busy_at + _IDLE_SECONDS:
                    self._release_memory()

    def _launch(self) -> None:
        # Recovery counts crashes, since DBOS's count would include every restart of the service.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
        def perform_job(experiment_id: str | None = None) -> None:
            with self.busy:
                try:
                    job = retrying(states.claim, self.database, job_id_of(DBOS.workflow_id or ""), self.id)
                    if experiment_id:
                        # This is safe to repeat, so it runs outside the workflow, with no checkpoint.
                        self.builder.submit(retrying, self.jobs.enqueue_next, experiment_id).result()
                    if job:
                        self._take(job)
                except BaseException as error:
                    _crash(error)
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
            # Back off, since a queued job may have no workflow to take yet, as when a dead worker holds it.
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

        return retrying(load)

    def _take(self, job: Job) -> None:
        log_job(logging.INFO, job, "started", worker_id=self.id)
        self.released = False
        succeeded = self.perform(job)
        # After a success the tables are worth keeping, since the next job often needs them.
        if self._grown_bytes() > (self.settings.run_memory_bytes // 2 if succeeded else _SPARE_BYTES):
            self._release_memory()

    def perform(self, job: Job) -> bool:
        """Whether the job succeeded."""
        try:
            result = self._watch(job, retrying(self._prepare, job))
            if not retrying(states.succeed, self.database, job, result):
                raise Cancelled
        except Cancelled:
            log_job(logging.INFO, job, "was cancelled, deleted or taken over")
            return False
        except Refusal as reason:
            self._fail(job, reason)
            return False
        except Exception as error:
            log_job(logging.ERROR, job, "raised an error", error)
            self._fail(job, _explain(job, error))
            _exit_process()
        log_job(logging.INFO, job, "succeeded", **result.logged)
        return True

    def _prepare(self, job: Job) -> Execution:
        threads = self.settings.build_threads
        if isinstance(job, Evaluation):
            return EvaluationExecution(job, self.database, self.table, threads)
        assert isinstance(job, Run)
        with self.database.read() as session:
            if (options := whole_options(session, [job]).get(job.id)) is None:
                raise Cancelled
        job.options = options
        return RunExecution(job, self.table, threads)

    def _watch(self, job: Job, execution: Execution) -> states.Result:
        started, held = time.monotonic(), _resident_bytes()
        outcome: Future[states.Result] = self.builder.submit(execution.execute)
        for check in count(1):
            if wait([outcome], _CHECK_SECONDS).done:
                break
            if reason := self._broken_limit(job, time.monotonic() - started, _resident_bytes() - held):
                execution.cancel()
                self._fail(job, reason)
                _exit_process()
            if check % _CHECKS_PER_REPORT == 0 and not self._report(job, execution.progress):
                execution.cancel()
                if not wait([outcome], _STOP_SECONDS).done:
                    _exit_process()
        return outcome.result()

    def _report(self, job: Job, progress: float) -> bool:
        try:
            return states.report_progress(self.database, job, progress)
        except UNAVAILABLE:
            return True

    def _broken_limit(self, job: Job, seconds: float, memory: int) -> Refusal | None:
        less = "fewer folds or a smaller tree" if isinstance(job, Run) else "fewer trees or rows"
        advice = f"Ask for {less}, or have the limit raised."
        if seconds > (limit := self.settings.run_seconds):
            broken = f"time limit of {limit:g} seconds (GAINTREE_RUN_SECONDS)"
            return Refusal("time_limit", f"The {job.kind} passed its {broken}. {advice}")
        if memory > (limit := self.settings.run_memory_bytes):
            broken = f"memory limit of {limit >> 20:,} MiB (GAINTREE_RUN_MEMORY_BYTES)"
            return Refusal("memory_limit", f"The {job.kind} passed its {broken}. {advice}")
        return None

    def _fail(self, job: Job, reason: Refusal) -> None:
        if retrying(states.fail, self.database, job, reason):
            log_job(logging.WARNING, job, "failed", code=reason.code)

    def _release_memory(self) -> None:
        self.table.cache_clear()
        gc.collect()  # the traceback of a stopped build holds its arrays in a cycle
        self.released = True
        if self._grown_bytes() > _SPARE_BYTES:
            _exit_process()

    def _grown_bytes(self) -> int:
        return _resident_bytes() - self.bytes_at_start


def _give_way_to_requests() -> None:
    """Requests get the CPU first. If memory runs out, Linux kills a worker, whose job is tried again."""
    os.nice(_NICENESS)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def _explain(job: Job, error: Exception) -> Refusal:
    if isinstance(error, MemoryError):
        return Refusal("memory_limit", f"The {job.kind} asked for more memory than its machine has.")
    return Refusal("build_failed", f"The {job.kind} failed with {type(error).__name__}.")


def _resident_bytes() -> int:
    return psutil.Process().memory_info().rss


def _exit_process() -> NoReturn:
    """This is the one sure way to stop a build and free its memory."""
    os._exit(0)


def _crash(error: BaseException | None) -> NoReturn:
    """For an error that nothing handles, in any thread. It counts against the job in hand."""
    try:
        log.error("Worker failed", exc_info=error)
    finally:
        os._exit(1)


def _connect_retrying(dialect: Dialect, _record: Any, arguments: Any, options: Any) -> Any:
    return retrying(lambda: dialect.connect(*arguments, **options))

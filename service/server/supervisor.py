"""The process that `gaintree serve` and `gaintree worker` become.

It forks gunicorn and the job workers, replaces those that die, and once a second runs recovery.
It starts no thread and holds no connection while it forks.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from ..jobs import Jobs
from ..jobs.recovery import Recovery
from ..jobs.worker import Worker
from ..settings import Settings
from ..store.engine.database import UNAVAILABLE, Database
from ..store.engine.maintenance import run_maintenance
from ..store.models import new_id
from . import allocator
from .http import Server

log = logging.getLogger(__name__)

_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
_MAINTENANCE_SECONDS = 5
_POLL_SECONDS_PER_WORKER = 0.025
"""On SQLite, workers look for other commands' runs in turn, so the idle cost stays level."""


class Supervisor:
    def __init__(self, settings: Settings, workers: int, server: Server | None = None) -> None:
        # Recovery and limit checks must go on while another process, perhaps frozen, holds SQLite's lock.
        self.database = Database(settings.database_url, lock_seconds=1)
        self.settings = settings
        self.size = workers
        self.server = server
        self.jobs = Jobs(self.database, settings)
        self.recovery = Recovery(self.jobs)
        self.workers: dict[str, BaseProcess] = {}
        self.stopped_since: dict[str, float] = {}
        self.web: BaseProcess | None = None
        self.maintenance_due = 0.0
        # Only this process keeps the write end open, so its descendants read end-of-file when it dies.
        self.pipe_read_end, self.pipe_write_end = os.pipe()

    def run(self) -> None:
        """Until a signal asks it to stop, or gunicorn chooses to."""
        asked_to_stop, ask = os.pipe()
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: os.write(ask, b"."))
        try:
            while not wait([asked_to_stop], 0):
                for duty in (self._keep_serving, self._keep_working, self._maintain):
                    _attempt(duty)
                children = [child for child in [*self.workers.values(), self.web] if child]
                if wait([asked_to_stop, *(child.sentinel for child in children)], self.recovery.beat_seconds):
                    time.sleep(0.2)  # if the whole service is being killed, no crash should be counted
        finally:
            self._stop()

    def _keep_serving(self) -> None:
        if not self.server or (self.web and self.web.is_alive()):
            return
        if self.web and (code := self.web.exitcode) is not None and code >= 0:
            sys.exit(code)
        self.web = self._fork(partial(self.server.serve, on_fork=self._exit_with_supervisor))

    def _keep_working(self) -> None:
        self._reap_dead_workers()
        # A worker needs a heartbeat before it starts, or another supervisor would take it for dead.
        new_ids = [new_id() for _ in range(self.size - len(self.workers))]
        self.recovery.beat([*self.workers, *new_ids])
        for worker_id in new_ids:
            self.workers[worker_id] = self._fork(partial(self._work, worker_id))
        self.recovery.sweep()
        if self.settings.heartbeat_file:
            Path(self.settings.heartbeat_file).touch()

    def _work(self, worker_id: str) -> None:
        allocator.keep_releasing_free_memory()
        Worker(worker_id, self.jobs).work(self.size * _POLL_SECONDS_PER_WORKER)

    def _maintain(self) -> None:
        if time.monotonic() > self.maintenance_due:
            is_urgent = run_maintenance(self.database)
            self.maintenance_due = time.monotonic() + (0 if is_urgent else _MAINTENANCE_SECONDS)

    def _reap_dead_workers(self) -> None:
        for worker_id, process in list(self.workers.items()):
            if frozen := self._is_frozen(worker_id, process):
                process.kill()
                process.join()
            if (code := process.exitcode) is not None:
                crashed = not frozen and code != 0 and -code not in _STOP_SIGNALS
                self.recovery.record_exit(worker_id, crashed)
                del self.workers[worker_id]
                level = logging.WARNING if code else logging.INFO  # it may leave to give memory back
                log.log(level, "Worker ended", extra={"worker_id": worker_id, "exit_code": code})

    def _is_frozen(self, worker_id: str, process: BaseProcess) -> bool:
        since = self.stopped_since.pop(worker_id, time.monotonic())
        if not process.is_alive() or psutil.Process(process.pid).status() != psutil.STATUS_STOPPED:
            return False
        self.stopped_since[worker_id] = since
        return time.monotonic() > since + self.settings.takeover_seconds

    def _fork(self, target: Callable[[], None]) -> BaseProcess:
        def main() -> None:
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)
            os.close(self.pipe_write_end)
            self._exit_with_supervisor()
            try:
                target()
            except Exception:
                log.exception("Process failed")
                os._exit(1)

        self.database.close()
        # Reading a large tree makes many objects. Each of these lines takes a fifth off its first prediction.
        gc.freeze()
        gc.set_threshold(20_000)
        process = multiprocessing.get_context("fork").Process(target=main)
        process.start()
        return process

    def _exit_with_supervisor(self) -> None:
        """For every descendant, so that `kill -9` of the supervisor leaves none to hold the port."""

        def watch() -> None:
            os.read(self.pipe_read_end, 1)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()

    def _stop(self) -> None:
        """Requests in flight may finish. Builds are dropped, and go back to the queue."""
        log.info("Stopping")
        if self.server and self.web:
            self.server.listener.close()
            self.web.terminate()
        for process in self.workers.values():
            process.kill()
            process.join()
        with suppress(*UNAVAILABLE):
            for worker_id in self.workers:
                self.recovery.record_exit(worker_id, crashed=False)
            self.recovery.sweep()
        if self.web:
            self.web.join()
        _attempt(partial(run_maintenance, self.database))  # a full disk must be left with its reserve
        self.database.close()


def _attempt(duty: Callable[[], object]) -> None:
    """A duty that fails is tried again at the next beat, and keeps no other from being done."""
    try:
        duty()
    except UNAVAILABLE:
        log.warning("Waiting for the database", exc_info=True)
    except Exception:
        log.exception("Supervision failed")

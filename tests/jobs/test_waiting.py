import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from gaintree.jobs.waiting import Waiters, stopping_when
from gaintree.store.engine import changes
from gaintree.store.models import Run
from tests.support.jobs import enqueue, stored
from tests.support.service import eventually


def fail_once(monkeypatch, owner, name, error):
    """Gives a list that is empty once the error has been raised."""
    errors, original = [error], getattr(owner, name)

    def failing(*arguments):
        if errors:
            raise errors.pop()
        return original(*arguments)

    monkeypatch.setattr(owner, name, failing)
    return errors


@pytest.mark.parametrize("error", [sqlite3.OperationalError, sqlite3.DatabaseError])
@pytest.mark.parametrize("step", ["listening", "looking"])
def test_the_watcher_outlives_an_error(jobs, database, monkeypatch, step, error):
    monkeypatch.setattr(changes, "QUIET_SECONDS", 0.05)
    waiters = Waiters(database)
    place = (database, "own_connection") if step == "listening" else (waiters, "_wake_ended")
    errors = fail_once(monkeypatch, *place, error())
    enqueue(jobs, "a")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(waiters.wait, Run.id == "a", 30)
        eventually(lambda: not errors)
        with database.write() as session:
            jobs.cancel(session, Run.id == "a")
        waiting.result(10)


def test_a_wait_ends_when_its_caller_says_so(jobs, database):
    enqueue(jobs, "a")
    with stopping_when(iter([False, True, True]).__next__):
        Waiters(database).wait(Run.id == "a", 3600)
    assert stored(database, Run.status) == ["queued"]

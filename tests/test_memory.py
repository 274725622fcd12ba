import multiprocessing
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Event

import numpy as np
import pytest

from gaintree import memory
from gaintree.errors import TooLarge
from gaintree.memory import Account, Budget, Busy
from tests.support.memory import as_request
from tests.support.service import eventually

MIB = 1 << 20


@pytest.fixture
def budget():
    """Requests of up to 25 MiB are small and have 100 MiB reserved. The others have 1,500."""
    return Budget(1600 * MIB)


@pytest.fixture
def holding(budget):
    def hold(mebibytes):
        account = Account(budget)
        account.charge(mebibytes * MIB)
        return account

    return hold


@pytest.fixture
def queued(budget):
    """Makes an account wait for a charge, and gives the charge's future."""

    def queue(mebibytes, account=None):
        account, has_to_wait = account or Account(budget), Event()

        @contextmanager
        def waiting():
            has_to_wait.set()
            yield test_has_ended.is_set

        account.waiting = waiting
        future = pool.submit(account.charge, mebibytes * MIB)
        assert has_to_wait.wait(10)
        return future

    test_has_ended = Event()
    with ThreadPoolExecutor(4) as pool:
        yield queue
        test_has_ended.set()


class OtherProcess:
    """A fork that has one request, and reports each outcome: it waits, is granted or is refused."""

    def __init__(self, budget):
        self.pipe, its_end = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("fork").Process(target=self._serve, args=(budget, its_end))
        self.process.start()

    @staticmethod
    def _serve(budget, pipe):
        @contextmanager
        def waiting():
            yield cache(lambda: pipe.send("waits"))  # once, when it has its place in the queue

        with as_request(budget) as account:
            account.waiting = waiting
            while True:
                step, size = pipe.recv()
                try:
                    if step == "charge":
                        account.charge(size)
                    else:
                        memory.shared("key", size, object, keep_seconds=600)
                        account.close()
                    pipe.send("granted")
                except Busy:
                    pipe.send("refused")

    def ask(self, step, mebibytes):
        self.pipe.send((step, mebibytes * MIB))
        return self.outcome()

    def outcome(self):
        assert self.pipe.poll(10)
        return self.pipe.recv()

    def kill(self):
        self.process.kill()
        self.process.join()


@pytest.fixture
def other(budget):
    process = OtherProcess(budget)
    yield process
    process.kill()


def test_processes_share_one_bound_and_a_dead_one_holds_nothing(other, holding, queued):
    assert other.ask("charge", 1000) == "granted"
    holding(500)
    large = queued(1000)
    other.kill()
    large.result(10)


def test_a_busy_process_does_not_starve_another(other, holding, queued):
    first = holding(500)
    assert other.ask("charge", 1400) == "waits"
    later = queued(200)
    first.close()
    assert (other.outcome(), later.done()) == ("granted", False)


def test_of_two_processes_that_wait_for_each_other_the_later_gives_up(other, holding):
    later = holding(700)
    assert [other.ask("charge", size) for size in (700, 500)] == ["granted", "waits"]
    with pytest.raises(Busy):
        later.charge(500 * MIB)
    later.close()
    assert other.outcome() == "granted"


@pytest.mark.slow
def test_what_one_process_only_keeps_makes_room_for_another(other, holding):
    assert other.ask("keep", 1000) == "granted"
    assert holding(1000).total == 1000 * MIB


def test_a_request_that_could_never_fit_is_refused_at_once(holding):
    with pytest.raises(TooLarge, match=r"1,501 MiB.*1,500 MiB.*GAINTREE_WEB_MEMORY_BYTES"):
        holding(1000).charge(501 * MIB)


def test_later_requests_do_not_pass_a_large_one(budget, holding, queued):
    first, second = holding(500), Account(budget)
    large, later = queued(1400, second), queued(200)
    first.close()
    large.result(10)
    assert (budget.used, later.done()) == (1400 * MIB, False)
    second.close()
    later.result(10)


def test_small_requests_pass_the_queue_but_only_within_their_reserve(budget, holding, queued):
    first = holding(1500)
    large = queued(1500)
    for _ in range(4):
        holding(25)
    fifth = queued(25)
    first.close()
    large.result(10)
    assert (budget.used, fifth.done()) == (1600 * MIB, False)


def test_a_request_that_has_begun_may_finish_ahead_of_the_queue(holding, queued):
    begun = holding(500)
    large = queued(1400)
    begun.charge(500 * MIB)
    begun.close()
    large.result(10)


def test_of_two_requests_that_wait_for_each_other_the_later_gives_up(holding, queued):
    a, b = holding(700), holding(700)
    earlier, later = queued(500, a), queued(500, b)
    assert isinstance(later.exception(10), Busy)
    b.close()
    earlier.result(10)


def test_a_queue_that_does_not_move_ends_in_a_refusal(holding, monkeypatch):
    monkeypatch.setattr(memory.budget, "PATIENCE_SECONDS", 0)
    holding(1000)
    with pytest.raises(Busy):
        holding(1000)


def test_scratch_space_is_given_back(budget):
    with as_request(budget):
        memory.charge(2 * MIB)
        with memory.charged(30 * MIB):
            assert budget.used == 32 * MIB
        assert budget.used == 2 * MIB
    assert budget.used == 0


def test_what_is_shared_is_made_and_charged_once(budget):
    with as_request(budget):
        first = memory.shared("key", 1000 * MIB, object)
        with as_request(budget):
            assert memory.shared("key", 1000 * MIB, object) is first
        assert budget.used == 1000 * MIB
    assert budget.used == 0


def test_readers_of_one_answer_are_charged_once(budget):
    answer, readers = bytes(2 * MIB), [Account(budget) for _ in range(3)]
    for reader in readers:
        reader.charge(50 * MIB)
        reader.keep_only(answer)
    assert budget.used == 2 * MIB


def test_what_is_only_kept_makes_room_for_a_request(budget, holding):
    for key in ("older", "newer"):
        with as_request(budget):
            kept = memory.shared(key, 600 * MIB, object, keep_seconds=60)
    holding(900)
    assert budget.used == 1500 * MIB
    with as_request(budget):
        assert memory.shared("newer", 600 * MIB, object) is kept


@pytest.mark.slow
def test_an_idle_process_frees_what_it_kept(budget):
    with as_request(budget):
        kept = weakref.ref(memory.shared("key", MIB, lambda: np.zeros(1), keep_seconds=0.05))
    assert eventually(lambda: kept() is None, seconds=10)


def test_nothing_is_counted_outside_a_request():
    memory.charge(1 << 60)
    assert memory.shared("key", 1 << 60, object) is not memory.shared("key", 1 << 60, object)

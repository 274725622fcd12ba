import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
    assert (budget.used, fifth.done()) == (budget.capacity, False)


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
    monkeypatch.setattr(memory, "PATIENCE_SECONDS", 0)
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

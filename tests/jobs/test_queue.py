import pytest

from gaintree.jobs import QueueFull, size_of
from gaintree.jobs.recovery import Recovery
from gaintree.store.models import Run
from tests.support.jobs import enqueue, in_line, start_next, stored


def test_a_run_and_its_workflow_are_stored_together_or_not_at_all(jobs, database):
    enqueue(jobs, "kept")
    with database.write() as session:
        jobs.enqueue(session, Run(dataset_id="dataset", criterion="gini", options={}, size=1))
        session.rollback()
    assert in_line(jobs) == stored(database, Run.id) == ["kept"]


def test_an_experiment_adds_one_run_at_a_time_at_the_back_and_never_twice(jobs):
    enqueue(jobs, "run1", "run3", "run4")
    enqueue(jobs, "run2")
    assert in_line(jobs) == ["run1", "run2"]
    start_next(jobs)
    jobs.enqueue_next("experiment")
    assert in_line(jobs) == ["run2", "run3"]


def test_an_experiment_keeps_two_runs_ahead_of_several_workers(jobs):
    Recovery(jobs).beat(["one", "another", "a third"])
    enqueue(jobs, "run1", "run2", "run3", "run4")
    start_next(jobs)
    assert in_line(jobs) == ["run2", "run3"]


def test_a_small_run_goes_next_however_long_the_large_ones_have_waited(jobs):
    for number in range(6):
        enqueue(jobs, f"large{number}", size=16)
    for number in range(6):
        assert start_next(jobs) == f"large{number}"
        enqueue(jobs, f"small{number}")
        assert start_next(jobs) == f"small{number}"


@pytest.mark.parametrize("size", [1, 4])
def test_an_experiment_takes_its_turns_while_four_clients_loop_small_runs(jobs, size):
    for client in range(4):
        enqueue(jobs, f"single{client}")
    enqueue(jobs, "run1", "run2", "run3", size=size)
    started = []
    for step in range(3 * (4 + size + 1)):
        started.append(start_next(jobs))
        if started[-1].startswith("single"):
            enqueue(jobs, f"single{4 + step}")
    assert [each for each in started if each.startswith("run")] == ["run1", "run2", "run3"]


def test_size_doubles_when_the_work_grows_fourfold_up_to_a_limit():
    assert size_of(14, 5, 11) == 1
    assert size_of(80_000, 10, 11) == 2 * size_of(20_000, 10, 11) == 16
    assert size_of(10**6, 20, 10_000) == size_of(10**9, 20, 10_000)


def test_a_retry_goes_first(jobs, database):
    enqueue(jobs, "a")
    enqueue(jobs, "b")
    with database.write() as session:
        jobs.retry(session, Run(id="b"))
    assert in_line(jobs) == ["b", "a", "b"]


def test_a_full_queue_refuses_the_whole_request(jobs, database):
    enqueue(jobs, "a")
    with pytest.raises(QueueFull, match="GAINTREE_MAX_QUEUED_RUNS"):
        enqueue(jobs, *(f"run{number}" for number in range(jobs.settings.max_queued_runs)))
    assert stored(database, Run.id) == ["a"]

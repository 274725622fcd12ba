import pytest

from gaintree.jobs import QueueFull
from gaintree.jobs.recovery import Recovery
from gaintree.store.models import Run
from tests.support.jobs import enqueue, runs_with_jobs, stored


def test_a_run_and_its_job_are_stored_together_or_not_at_all(jobs, database):
    enqueue(jobs, "kept")
    with database.write() as session:
        jobs.enqueue(session, [Run(dataset_id="dataset", criterion="gini", options={})])
        session.rollback()
    assert runs_with_jobs(jobs) == stored(database, Run.id) == ["kept"]


def test_an_experiment_adds_one_job_at_a_time_at_the_back_and_never_twice(jobs):
    enqueue(jobs, "run1", "run3", "run4")
    enqueue(jobs, "run2")
    assert runs_with_jobs(jobs) == ["run1", "run2"]
    for _ in range(2):
        jobs.enqueue_next("run1", "experiment")
    assert runs_with_jobs(jobs) == ["run1", "run2", "run3"]


def test_an_experiment_keeps_two_jobs_ahead_of_several_workers(jobs):
    Recovery(jobs).beat(["one", "another", "a third"])
    enqueue(jobs, "run1", "run2", "run3", "run4")
    jobs.enqueue_next("run1", "experiment")
    assert runs_with_jobs(jobs) == ["run1", "run2", "run3"]


def test_a_retry_goes_first(jobs, database):
    enqueue(jobs, "a")
    enqueue(jobs, "b")
    with database.write() as session:
        jobs.retry(session, "b", None)
    assert runs_with_jobs(jobs) == ["b", "a", "b"]


def test_a_full_queue_refuses_the_whole_request(jobs, database):
    enqueue(jobs, "a")
    with pytest.raises(QueueFull, match="GAINTREE_MAX_QUEUED_RUNS"):
        enqueue(jobs, "b", "c", "d", "e")
    assert stored(database, Run.id) == ["a"]

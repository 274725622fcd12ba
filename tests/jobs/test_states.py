import pytest
from sqlalchemy import select

from gaintree.errors import Refusal
from gaintree.jobs import Jobs, QueueFull, migrate, states
from gaintree.settings import Settings
from gaintree.store.models import Dataset, Run, StoredTree


@pytest.fixture
def jobs(database):
    migrate(database)
    with database.write() as session:
        facts = dict.fromkeys(["fingerprint", "target", "classes", "columns", "reading", "warnings"], "")
        session.add(Dataset(id="dataset", rows=1, **facts))
    return Jobs(database, Settings(max_queued_runs=2))


def enqueue(jobs, *run_ids):
    with jobs.database.write() as session:
        runs = [Run(id=run_id, dataset_id="dataset", criterion="gini", options={}) for run_id in run_ids]
        jobs.enqueue(session, runs)


def stored(database, column):
    with database.read() as session:
        return session.scalars(select(column)).all()


def result(tree_id):
    return states.Result(tree_id, summary={}, document=b"{}", metrics={"accuracy": 0.5}, timing={})


def test_a_run_and_its_job_are_stored_together_or_not_at_all(jobs, database):
    enqueue(jobs, "kept")
    with database.write() as session:
        jobs.enqueue(session, [Run(dataset_id="dataset", criterion="gini", options={})])
        session.rollback()
    assert [job.workflow_id for job in jobs.client.list_workflows()] == stored(database, Run.id) == ["kept"]


def test_each_request_has_its_first_run_before_any_has_its_second(jobs):
    jobs.settings = Settings()
    enqueue(jobs, "a1", "a2", "a3")
    enqueue(jobs, "b1")
    queue = sorted((job.priority, job.workflow_id) for job in jobs.client.list_workflows())
    assert [run_id for _, run_id in queue] == ["a1", "b1", "a2", "a3"]


def test_a_full_queue_refuses_the_whole_request(jobs, database):
    enqueue(jobs, "a")
    with pytest.raises(QueueFull, match="GAINTREE_MAX_QUEUED_RUNS"):
        enqueue(jobs, "b", "c")
    assert stored(database, Run.id) == ["a"]


def test_a_worker_that_lost_its_run_can_neither_fail_it_nor_add_a_tree(jobs, database):
    enqueue(jobs, "run")
    lost = states.claim(database, "run", "frozen")
    assert states.claim(database, "run", "early") is None
    with database.write() as session:
        states.requeue(session, database, "run")
    held = states.claim(database, "run", "heir")

    assert not states.report_progress(database, lost, 0.5)
    assert not states.fail(database, states.still_held(lost), Refusal("time_limit", ""))
    assert states.succeed(database, held, result("first"))
    assert not states.succeed(database, lost, result("second"))
    assert stored(database, StoredTree.id) == stored(database, Run.tree_id) == ["first"]


def test_a_cancelled_run_stays_cancelled(jobs, database):
    enqueue(jobs, "run")
    run = states.claim(database, "run", "worker")
    with database.write() as session:
        jobs.cancel(session, Run.id == "run")
        states.requeue(session, database, "run")
    assert not states.succeed(database, run, result("tree"))
    assert (stored(database, Run.status), stored(database, StoredTree.id)) == (["cancelled"], [])

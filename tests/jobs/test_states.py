from gaintree.errors import Refusal
from gaintree.jobs import states
from gaintree.store.models import Run, StoredTree
from tests.support.jobs import enqueue, result, stored


def test_a_worker_that_lost_its_run_can_neither_fail_it_nor_add_a_tree(jobs, database):
    enqueue(jobs, "run")
    lost = states.claim(database, "run", "frozen")
    assert states.claim(database, "run", "early") is None
    with database.write() as session:
        assert states.requeue(session, lost)
    held = states.claim(database, "run", "other")

    assert not states.report_progress(database, lost, 0.5)
    assert not states.fail(database, lost, Refusal("time_limit", ""))
    assert states.succeed(database, held, result("first"))
    assert not states.succeed(database, lost, result("second"))
    assert stored(database, StoredTree.id) == stored(database, Run.tree_id) == ["first"]


def test_a_cancelled_run_stays_cancelled(jobs, database):
    enqueue(jobs, "run")
    run = states.claim(database, "run", "worker")
    with database.write() as session:
        jobs.cancel(session, Run.id == "run")
        assert not states.requeue(session, run)
    assert not states.succeed(database, run, result("tree"))
    assert (stored(database, Run.status), stored(database, StoredTree.id)) == (["cancelled"], [])


def test_a_claim_whose_answer_was_lost_can_be_made_again(jobs, database):
    enqueue(jobs, "run")
    states.claim(database, "run", "worker")
    assert states.claim(database, "run", "worker").id == "run"

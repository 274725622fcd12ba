"""Sweeps with no worker. Those with real workers and real kills are in tests/system."""

from gaintree.jobs.recovery import Recovery
from gaintree.store.models import Run
from tests.support.jobs import enqueue, in_line, start_next, stored


def test_the_workflows_of_cancelled_runs_go_and_their_experiment_goes_on(jobs, database):
    enqueue(jobs, "run1", "run2", "run3")
    enqueue(jobs, "single")
    with database.write() as session:
        jobs.cancel(session, Run.id != "run3")
    Recovery(jobs).sweep()
    assert in_line(jobs) == ["run3"]


def test_a_waiting_workflow_is_left_alone(jobs):
    enqueue(jobs, "run")
    Recovery(jobs).sweep()
    assert [job.workflow_id for job in jobs.client.list_workflows()] == ["run"]


def test_runs_that_lost_their_workflows_are_queued_again(jobs):
    enqueue(jobs, "run1", "run2")
    enqueue(jobs, "single")
    jobs.client.delete_workflows(["run1", "single"])
    for _ in range(2):
        Recovery(jobs).sweep()
    assert sorted(in_line(jobs)) == ["run1", "single"]


def test_a_running_run_needs_only_a_live_worker(jobs, database):
    recovery = Recovery(jobs)
    enqueue(jobs, "run")
    start_next(jobs)
    recovery.beat(["worker"])
    recovery.sweep()
    assert (stored(database, Run.status), in_line(jobs)) == (["running"], [])

    recovery.record_exit("worker", crashed=True)
    recovery.sweep()
    assert (stored(database, Run.status), in_line(jobs)) == (["queued"], ["run"])
    assert stored(database, Run.crashes) == [1]

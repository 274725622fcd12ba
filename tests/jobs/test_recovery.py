"""Sweeps with no worker. Those with real workers and real kills are in tests/system."""

from gaintree.jobs.recovery import Recovery
from gaintree.store.models import Run
from tests.support.jobs import enqueue, runs_with_jobs


def test_the_jobs_of_cancelled_runs_go_and_their_experiment_goes_on(jobs, database):
    enqueue(jobs, "run1", "run2", "run3")
    enqueue(jobs, "single")
    with database.write() as session:
        jobs.cancel(session, Run.id != "run3")
    Recovery(jobs).sweep()
    assert runs_with_jobs(jobs) == ["run3"]


def test_a_waiting_job_is_left_alone(jobs):
    enqueue(jobs, "run")
    Recovery(jobs).sweep()
    assert [job.workflow_id for job in jobs.client.list_workflows()] == ["run"]

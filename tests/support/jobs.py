"""Filling and reading the queue of the `jobs` fixture."""

from sqlalchemy import select

from gaintree.jobs import states
from gaintree.jobs.queue import run_id_of
from gaintree.store.models import Run


def enqueue(jobs, *run_ids):
    """A single run, or several as the runs of the experiment."""
    common = {"dataset_id": "dataset", "experiment_id": "experiment" if run_ids[1:] else None}
    with jobs.database.write() as session:
        jobs.enqueue(session, [Run(id=run_id, criterion="gini", options={}, **common) for run_id in run_ids])


def runs_with_jobs(jobs):
    """The run of each job, in the order in which DBOS would start them."""
    listed = jobs.client.list_workflows()
    listed.sort(key=lambda job: (job.priority, job.created_at, job.workflow_id))
    return [run_id_of(job.workflow_id) for job in listed]


def stored(database, column):
    with database.read() as session:
        return session.scalars(select(column)).all()


def result(tree_id):
    return states.Result(tree_id, summary={}, document=b"{}", metrics={"accuracy": 0.5}, timing={})

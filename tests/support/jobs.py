"""Filling and reading the queue of the `jobs` fixture."""

from sqlalchemy import select

from gaintree.jobs import states
from gaintree.jobs.queue import job_id_of
from gaintree.jobs.results import RunResult
from gaintree.store.models import Run


def enqueue(jobs, *run_ids, size=1):
    """A single run, or several as the runs of the experiment."""
    common = {"dataset_id": "dataset", "criterion": "gini", "options": {}, "size": size}
    with jobs.database.write() as session:
        if len(run_ids) == 1:
            jobs.enqueue(session, Run(id=run_ids[0], **common))
        else:
            runs = [{"id": run_id, "experiment_id": "experiment", **common} for run_id in run_ids]
            jobs.enqueue_experiment(session, runs)


def workflows(jobs):
    """In the order in which DBOS would start them."""
    listed = jobs.client.list_workflows()
    return sorted(listed, key=lambda each: (each.priority, each.created_at, each.workflow_id))


def in_line(jobs):
    """The job of each workflow, next first."""
    return [job_id_of(workflow.workflow_id) for workflow in workflows(jobs)]


def start_next(jobs):
    """Does what a worker would until its build begins, and gives the job's id."""
    workflow = workflows(jobs)[0]
    job = states.claim(jobs.database, job_id_of(workflow.workflow_id), "worker")
    if job.experiment_id:
        jobs.enqueue_next(job.experiment_id)
    jobs.client.delete_workflows([workflow.workflow_id])
    return job.id


def stored(database, column):
    with database.read() as session:
        return session.scalars(select(column)).all()


def result(tree_id):
    return RunResult(tree_id, summary={}, document=b"{}", metrics={"accuracy": 0.5}, timing={})

"""Starting, following and ending runs."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql
from sqlalchemy.orm import Session

from ...evaluate import draw_curves
from ...store import dependents, queries, runs
from ...store.job_datasets import hold_datasets
from ...store.lists import Page
from ...store.models import Run, StoredTree
from ...store.queries import Conflict, NotFound
from ...store.shared_options import whole_options
from .. import deletions
from ..backend import Backend, Document
from ..idempotency import RequestKey, create_once, made_before
from .common import job_fields, why_unsuccessful
from .run_spec import plan_run

_REQUEST = ("dataset_id", "experiment_id", "criterion", "validation")
_OUTCOME = ("tree_id", "metrics", "built_with")


def start(backend: Backend, spec: Document, key: RequestKey | None = None) -> str:
    """Queues a run, and gives its id. `spec` holds the arguments of `plan_run`."""
    if made := made_before(backend, key, spec):
        return made
    with backend.read() as session:
        run = plan_run(session, **spec)

    def insert(session: Session) -> Run:
        hold_datasets(session, list(filter(None, [run.dataset_id, run.test_dataset_id])))
        backend.jobs.enqueue(session, run)
        return run

    return create_once(backend, insert, key, spec)


def wait(backend: Backend, run_ids: Sequence[str], seconds: float) -> None:
    backend.jobs.wait(Run.id.in_(run_ids), seconds)


def read(backend: Backend, run_id: str) -> Document:
    with backend.read() as session:
        run, metrics = runs.with_metrics(session, run_id)
        if not (found := _documents(session, [run])):
            raise NotFound("run", run_id)
    return found[0] | {"metrics": metrics}


def _documents(session: Session, rows: Sequence[Run]) -> list[Document]:
    options = whole_options(session, rows)
    return [
        job_fields(run, _REQUEST + _OUTCOME) | {"options": options[run.id]}
        for run in rows
        if run.id in options
    ]


def curves(backend: Backend, run_id: str, name: str | None) -> Document:
    """The held-out curves, which in classification are those of the class with this name."""
    with backend.read() as session:
        run, counts = runs.with_curves(session, run_id)
    if counts is None:
        raise _why_no_curves(run)
    return {"run_id": run_id, **draw_curves(counts, name)}


def _why_no_curves(run: Run) -> Conflict:
    if run.validation is None:
        message = (
            "Curves come from held-out rows, and this run has no validation. Run it again with validation."
        )
        return Conflict("not_validated", message)
    if run.status != "succeeded":
        return why_unsuccessful(run)
    if run.metrics and run.metrics.get("accuracy") is None:
        return Conflict("not_validated", "The table was too small to hold rows out. Add rows, and run again.")
    return Conflict("no_curves", "An earlier release made this run, and kept no curves. Run it again.")


def search(backend: Backend, **query: Any) -> Page:
    """In a list, a run's `metrics` holds only the single figures."""
    with backend.read() as session:
        page = runs.ranked(session, **query) if "sort" in query else queries.newest(session, Run, **query)
        return Page(_documents(session, page.items), page.cursor)


def relabel(backend: Backend, run_id: str, changes: Document) -> Document:
    with backend.write() as session:
        queries.relabel(session, Run, run_id, changes)
    return read(backend, run_id)


def cancel(backend: Backend, run_id: str) -> Document:
    with backend.write() as session:
        backend.jobs.cancel(session, Run.id == run_id)
    return read(backend, run_id)


def delete(backend: Backend, run_id: str, cascade: bool) -> None:
    with backend.write() as session:
        run = queries.get(session, Run, run_id, lock=True)
        if not cascade:
            if run.tree_id:  # so that no alias moves to the tree between the check and the deletion
                queries.get(session, StoredTree, run.tree_id, lock=True)
            dependents.require_cascade(*deletions.of_run(session, run))
        session.execute(sql.delete(Run).where(Run.id == run_id))

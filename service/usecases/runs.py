"""Starting, following and ending runs."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sql
from sqlalchemy.orm import Session

from ..store import dependents, queries, runs
from ..store.lists import Page
from ..store.models import Run, StoredTree
from .backend import Backend, Document, public_fields
from .idempotency import RequestKey, create_once
from .run_spec import plan_run

_REQUEST = ("dataset_id", "experiment_id", "criterion", "options", "validation")
_OUTCOME = ("status", "progress", "tree_id", "error", "metrics", "timing", "started_at", "finished_at")


def start(backend: Backend, spec: Document, key: RequestKey | None = None) -> str:
    """Queues a run, and gives its id. `spec` holds the arguments of `plan_run`."""

    def insert(session: Session) -> Run:
        run = plan_run(session, **spec)
        backend.jobs.enqueue(session, [run])
        return run

    return create_once(backend, insert, key, spec)


def wait(backend: Backend, run_ids: Sequence[str], seconds: float) -> None:
    backend.jobs.wait(Run.id.in_(run_ids), seconds)


def read(backend: Backend, run_id: str) -> Document:
    with backend.read() as session:
        run, metrics = runs.with_metrics(session, run_id)
    return public_fields(run, _REQUEST + _OUTCOME) | {"metrics": metrics}


def search(backend: Backend, **query: Any) -> Page:
    """In a list, a run's `metrics` holds only the single figures."""
    with backend.read() as session:
        page = runs.ranked(session, **query) if "sort" in query else queries.newest(session, Run, **query)
    return Page([public_fields(run, _REQUEST + _OUTCOME) for run in page.items], page.cursor)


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
            dependents.require_cascade(
                dependents.deleted_aliases(session, Run.id == run_id),
                f"take the run out of experiment {run.experiment_id}" if run.experiment_id else "",
            )
        session.execute(sql.delete(Run).where(Run.id == run_id))


def statistics(backend: Backend, latest: int) -> tuple[dict[str, int], Sequence[Document], int]:
    """The number of runs by status, the timings of the latest that succeeded, and the live workers."""
    with backend.read() as session:
        counts, timings = runs.count_by_status(session), runs.latest_timings(session, latest)
    return counts, timings, backend.jobs.live_workers()


def check_database(backend: Backend) -> None:
    """Raises unless the runs can be read."""
    with backend.read() as session:
        runs.latest_timings(session, 1)

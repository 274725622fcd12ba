"""A dataset's rows: loading them, paging through them and erasing them."""

from .. import memory
from ..store import datasets, dependents, queries
from ..store.evaluations import cancelled_evaluations
from ..store.lists import Page
from ..store.models import Dataset
from ..store.models.evaluations import Evaluation
from ..table import Table, table_as_records
from .backend import Backend

PAGING_SECONDS = 30
"""How long a table is kept after a page. It is stored by column, so each page needs all of it unpacked."""

_BYTES_PER_CATEGORY = 150


def load_table(backend: Backend, dataset_id: str, keep_seconds: float = 0) -> Table:
    """Charged to the request. Requests that use a table at the same time share one copy."""

    def load() -> Table:
        with backend.read() as session:
            return datasets.load_table(session, dataset_id)

    with backend.read() as session:
        size = _loaded_bytes(datasets.require_rows(session, dataset_id))
    return memory.shared(("table", dataset_id), size, load, keep_seconds)


def _loaded_bytes(dataset: Dataset) -> int:
    """The stored form, with its values unpacked and its codes up to a byte wider."""
    values = sum(
        column["distinct"] * (_BYTES_PER_CATEGORY if column["type"] == "categorical" else 8)
        for column in dataset.columns
    )
    return dataset.stored_bytes + values + dataset.rows * len(dataset.columns)


def read_page(backend: Backend, dataset_id: str, start: int, limit: int) -> Page:
    table, stop = load_table(backend, dataset_id, PAGING_SECONDS), start + limit
    return Page(table_as_records(table, start, stop), str(stop) if stop < table.rows else None)


def erase(backend: Backend, dataset_id: str, cascade: bool) -> None:
    """The dataset's runs and trees stay. With `cascade`, the jobs that still need the rows are cancelled."""
    its_runs = datasets.runs_on(dataset_id)
    with backend.write() as session:
        dataset = queries.get(session, Dataset, dataset_id, lock=True)
        if not cascade:
            dependents.require_cascade(
                dependents.cancelled_runs(session, its_runs), cancelled_evaluations(session, dataset_id)
            )
        backend.jobs.cancel(session, its_runs)
        backend.jobs.cancel(session, Evaluation.dataset_id == dataset_id, Evaluation)
        datasets.erase_rows(session, dataset)

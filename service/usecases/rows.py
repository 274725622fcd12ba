"""A dataset's rows: loading them, paging through them and erasing them."""

import time
from threading import Lock, Thread

from cachetools import TTLCache

from ..store import datasets, dependents, queries
from ..store.lists import Page
from ..store.models import Dataset
from ..table import Table, table_as_records
from .backend import Backend

LARGE_TABLE_CELLS = 2_000_000

_paged_tables: TTLCache[str, Table] = TTLCache(maxsize=2, ttl=30)
"""A table is stored by column, so each page would otherwise unpack all of it."""
_paged_tables_lock = Lock()


def load_table(backend: Backend, dataset_id: str) -> Table:
    with backend.read() as session:
        dataset = queries.get(session, Dataset, dataset_id)
    if dataset.rows * len(dataset.columns) > LARGE_TABLE_CELLS:
        backend.before_large_table()  # outside any session, since it may wait
    with backend.read() as session:
        return datasets.load_table(session, dataset_id)


def read_page(backend: Backend, dataset_id: str, start: int, limit: int) -> Page:
    with backend.read() as session:
        datasets.require_rows(session, dataset_id)
    table, stop = _table_for_paging(backend, dataset_id), start + limit
    return Page(list(table_as_records(table, start, stop)), str(stop) if stop < table.rows else None)


def _table_for_paging(backend: Backend, dataset_id: str) -> Table:
    with _paged_tables_lock:
        table = _paged_tables.get(dataset_id)
    table = table or load_table(backend, dataset_id)
    with _paged_tables_lock:
        if not _paged_tables:
            Thread(target=_expire_paged_tables, daemon=True).start()
        _paged_tables[dataset_id] = table
    return table


def _expire_paged_tables() -> None:
    """A TTLCache frees its entries only when it is used, and an idle process must free them too."""
    while True:
        time.sleep(_paged_tables.ttl / 10)
        with _paged_tables_lock:
            _paged_tables.expire()
            if not _paged_tables:
                return


def erase(backend: Backend, dataset_id: str, cascade: bool) -> None:
    """The dataset's runs and trees stay. With `cascade`, the runs that still need the rows are cancelled."""
    its_runs = datasets.runs_on(dataset_id)
    with backend.write() as session:
        dataset = queries.get(session, Dataset, dataset_id, lock=True)
        if not cascade:
            dependents.require_cascade(dependents.cancelled_runs(session, its_runs))
        backend.jobs.cancel(session, its_runs)
        datasets.erase_rows(session, dataset)

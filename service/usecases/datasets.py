"""Uploading datasets, making versions of them, and reading and deleting them."""

from collections.abc import Collection
from typing import Any, BinaryIO

import sqlalchemy as sql
from sqlalchemy.orm import Session

from ..store import datasets, dependents, queries
from ..store.lists import Page
from ..store.models import Dataset, Experiment, Run
from ..store.models.evaluations import Evaluation
from ..table import Changes, ReadOptions, Upload, describe, fingerprint, make_version, pack, read_table
from . import deletions
from .backend import Backend, Document, public_fields
from .idempotency import RequestKey, create_once
from .rows import load_table

_FIELDS = (
    "parent_id",
    "rows",
    "rows_erased",
    "stored_bytes",
    "target",
    "task",
    "classes",
    "columns",
    "fingerprint",
    "reading",
    "warnings",
)


def upload(
    backend: Backend, file: BinaryIO, options: ReadOptions, key: RequestKey | None = None, **labels: Any
) -> Document:
    """Stores the table in a file as a new dataset. `labels` are its `name` and `tags`."""
    return store(backend, read_table(file, options, backend.limits), key, **labels)


def add_version(
    backend: Backend,
    parent_id: str,
    file: BinaryIO | None,
    options: ReadOptions,
    changes: Changes,
    key: RequestKey | None = None,
    **labels: Any,
) -> Document:
    """Stores the parent's rows and the file's as a new dataset, by default under the parent's name."""
    with backend.read() as session:
        stored = datasets.require_rows(session, parent_id)
    parent = Upload(load_table(backend, parent_id), stored.warnings, stored.reading)
    version = make_version(parent, file, options, changes, backend.limits)
    return store(backend, version, key, parent_id, **({"name": stored.name} | labels))


def store(
    backend: Backend, made: Upload, key: RequestKey | None, parent_id: str | None = None, **labels: Any
) -> Document:
    """Saves a table as a new dataset."""
    # The slow steps come before the transaction, which other writers wait for.
    columns = describe(made.table) | labels | {"reading": made.reading, "warnings": made.warnings}
    chunks, digest = pack(made.table), fingerprint(made.table)

    def insert(session: Session) -> Dataset:
        if parent_id:
            datasets.hold_rows(session, parent_id)  # rows that were erased meanwhile must not come back
        return datasets.save(session, chunks, parent_id=parent_id, fingerprint=digest, **columns)

    return read(backend, create_once(backend, insert, key, digest))


def read(backend: Backend, dataset_id: str) -> Document:
    with backend.read() as session:
        return public_fields(queries.get(session, Dataset, dataset_id), _FIELDS)


def search(backend: Backend, **query: Any) -> Page:
    with backend.read() as session:
        page = queries.newest(session, Dataset, **query)
    return Page([public_fields(dataset, _FIELDS) for dataset in page.items], page.cursor)


def names(backend: Backend, ids: Collection[str]) -> dict[str, Document]:
    """Each dataset's `id` and `name`, without its profile, which may be large."""
    with backend.read() as session:
        found = session.execute(sql.select(Dataset.id, Dataset.name).where(Dataset.id.in_(ids)))
        return {row.id: {"id": row.id, "name": row.name} for row in found}


def relabel(backend: Backend, dataset_id: str, changes: Document) -> Document:
    with backend.write() as session:
        return public_fields(queries.relabel(session, Dataset, dataset_id, changes), _FIELDS)


def delete(backend: Backend, dataset_id: str, cascade: bool) -> None:
    """The runs trained on it go too, with their trees and any experiment that has no other runs.

    Its evaluations and the runs that were only tested on it stay, and are cancelled if they have not ended.
    """
    tested = Run.test_dataset_id == dataset_id
    with backend.write() as session:
        queries.get(session, Dataset, dataset_id, lock=True)
        if not cascade:
            dependents.require_cascade(*deletions.of_dataset(session, dataset_id))
        backend.jobs.cancel(session, tested)
        backend.jobs.cancel(session, Evaluation.dataset_id == dataset_id, Evaluation)
        session.execute(sql.update(Run).where(tested).values(test_dataset_id=None))
        emptied = deletions.experiments_emptied_by(dataset_id)
        session.execute(sql.delete(Experiment).where(Experiment.id.in_(emptied)))
        session.execute(sql.delete(Dataset).where(Dataset.id == dataset_id))

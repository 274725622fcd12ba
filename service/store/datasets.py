"""Datasets and their rows, which are stored as the chunks of an encoded table."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import psycopg
from sqlalchemy import ColumnElement, bindparam, delete, exc, insert, or_, select
from sqlalchemy.dialects import postgresql
from sqlalchemy.orm import Session

from ..table import Table, unpack
from .models import Chunk, Dataset, Experiment, Run
from .queries import Conflict, get, refuse_if_needed

_CHUNK = select(Chunk.data).where(
    Chunk.dataset_id == bindparam("id"), Chunk.position == bindparam("position")
)
_CHUNK_IN_BINARY = str(_CHUNK.compile(dialect=postgresql.psycopg.dialect()))
_COUNTS = ("name", "type", "distinct", "missing")


def save(session: Session, chunks: Iterable[bytes], **columns: Any) -> Dataset:
    session.add(dataset := Dataset(**columns))
    session.flush()
    for position, data in enumerate(chunks):
        session.connection().execute(
            insert(Chunk), {"dataset_id": dataset.id, "position": position, "data": data}
        )
    return dataset


def load_table(session: Session, dataset_id: str) -> Table:
    return unpack(_read_chunks(session, dataset_id))


def _read_chunks(session: Session, dataset_id: str) -> Iterator[bytes]:
    """One at a time, until the caller has enough. So rows that vanish halfway are noticed, with no lock."""
    for position in count():
        if (data := _read_chunk(session, dataset_id, position)) is None:
            get(session, Dataset, dataset_id)
            raise _erased(dataset_id)
        yield data


def require_rows(session: Session, dataset_id: str) -> None:
    if get(session, Dataset, dataset_id).rows_erased:
        raise _erased(dataset_id)


def _erased(dataset_id: str) -> Conflict:
    message = f"The rows of dataset {dataset_id} were erased. Upload the table again to use them."
    return Conflict("rows_erased", message)


def _read_chunk(session: Session, dataset_id: str, position: int) -> bytes | None:
    connection = session.connection()
    key = {"id": dataset_id, "position": position}
    if connection.dialect.name != "postgresql":
        return connection.scalar(_CHUNK, key)
    # SQLAlchemy would fetch the bytes as hexadecimal text, at three times the cost.
    try:
        row = connection.connection.execute(_CHUNK_IN_BINARY, key, binary=True).fetchone()
    except psycopg.OperationalError as error:
        connection.invalidate()
        raise exc.OperationalError(_CHUNK_IN_BINARY, None, error) from error
    return row and row[0]


def runs_on(dataset_id: str) -> ColumnElement[bool]:
    return or_(Run.dataset_id == dataset_id, Run.test_dataset_id == dataset_id)


def erase_rows(session: Session, dataset: Dataset) -> None:
    """The profile and the warnings quote cells, so they go too."""
    session.execute(delete(Chunk).where(Chunk.dataset_id == dataset.id))
    dataset.columns = [{name: column[name] for name in _COUNTS} for column in dataset.columns]
    dataset.warnings = []
    dataset.rows_erased = True


def delete_dataset(session: Session, dataset_id: str, cascade: bool) -> None:
    """The runs trained or tested on it go too, with their trees and any experiment that has no others."""
    get(session, Dataset, dataset_id, lock=True)
    if not cascade:
        tested = (Run.test_dataset_id == dataset_id) & (Run.dataset_id != dataset_id)
        refuse_if_needed(session, "runs tested on it, with trees trained on other datasets", tested)
        refuse_if_needed(session, "runs", Run.dataset_id == dataset_id)
    affected = select(Run.experiment_id).where(runs_on(dataset_id))
    others = select(Run.id).where(Run.experiment_id == Experiment.id, runs_on(dataset_id).is_not(True))
    session.execute(delete(Experiment).where(Experiment.id.in_(affected), ~others.exists()))
    session.execute(delete(Dataset).where(Dataset.id == dataset_id))

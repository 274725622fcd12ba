"""Datasets and their rows, which are stored as the chunks of an encoded table."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import count
from threading import Thread
from typing import Any

import psycopg
from sqlalchemy import ColumnElement, bindparam, delete, event, exc, insert, or_, select, text
from sqlalchemy.dialects import postgresql
from sqlalchemy.orm import Session

from ..table import Table, unpack
from .models import Chunk, Dataset, Run
from .queries import Conflict, get

_CHUNK = select(Chunk.data).filter_by(dataset_id=bindparam("id"), position=bindparam("position"))
_CHUNK_IN_BINARY = str(_CHUNK.compile(dialect=postgresql.psycopg.dialect()))
_COUNTS = ("name", "type", "distinct", "missing")
_MANY_CELLS = 2_000_000


def save(session: Session, chunks: Iterable[bytes], **columns: Any) -> Dataset:
    session.add(dataset := Dataset(**columns))
    session.flush()
    if session.get_bind().dialect.name == "sqlite" and dataset.rows * len(dataset.columns) > _MANY_CELLS:
        _checkpoint_afterwards(session)
    for position, data in enumerate(chunks):
        chunk = {"dataset_id": dataset.id, "position": position, "data": data}
        session.connection().execute(insert(Chunk), chunk)
        dataset.stored_bytes += len(data)
    return dataset


def _checkpoint_afterwards(session: Session) -> None:
    """SQLite's commit would also copy its log into the database, though the rows are safe before that.

    The copy is an eighth of a large upload. Each transaction sets `wal_autocheckpoint` anew.
    """
    engine = session.get_bind().engine
    session.execute(text("PRAGMA wal_autocheckpoint = 0"))

    def checkpoint() -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(str(engine.url.database))) as connection:
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")  # if this fails, a later commit does it

    event.listen(session, "after_commit", lambda _: Thread(target=checkpoint, daemon=True).start(), once=True)


def load_table(session: Session, dataset_id: str) -> Table:
    return unpack(_read_chunks(session, dataset_id))


def _read_chunks(session: Session, dataset_id: str) -> Iterator[bytes]:
    """One at a time, until the caller has enough. So rows that vanish halfway are noticed, with no lock."""
    for position in count():
        if (data := _read_chunk(session, dataset_id, position)) is None:
            get(session, Dataset, dataset_id)
            raise _erased(dataset_id)
        yield data


def require_rows(session: Session, dataset_id: str) -> Dataset:
    dataset = get(session, Dataset, dataset_id)
    if dataset.rows_erased:
        raise _erased(dataset_id)
    return dataset


def hold_rows(session: Session, dataset_id: str) -> Dataset:
    """Like `require_rows`, and nobody can erase or delete them until the transaction ends."""
    session.execute(select(Dataset.id).where(Dataset.id == dataset_id).with_for_update(read=True))
    return require_rows(session, dataset_id)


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
    dataset.stored_bytes = 0

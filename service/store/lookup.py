"""The queries that every fetch and prediction makes, at a tenth of their cost through SQLAlchemy."""

import sqlite3
from queue import SimpleQueue
from typing import Any

import psycopg
from psycopg.pq import ExecStatus
from sqlalchemy import event, text

from .database import Database

CONNECTIONS = 2

_QUERIES = {
    "tree": "SELECT id FROM trees WHERE id = :key",
    "alias": "SELECT tree_id FROM aliases WHERE name = :key",
}


class TreeLookup:
    """Keeps a few of the readers' connections for itself, and speaks to their driver directly."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._ask = _ask_sqlite if database.is_sqlite else _ask_postgresql
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(CONNECTIONS):
            self._idle.put(None)  # connects on first use
        event.listen(database.reader, "engine_disposed", self._close)

    def tree_id(self, kind: str, key: str) -> str | None:
        held = self._idle.get()
        try:
            held = held or self._connect()
            return self._ask(held.driver_connection, kind, key)
        except (sqlite3.Error, psycopg.Error):
            _drop(held)
            held = None
        finally:
            self._idle.put(held)
        # The database may only have restarted. If it is still down, this raises the usual error.
        with self._database.reader.connect() as connection:
            return connection.scalar(text(_QUERIES[kind]), {"key": key})

    def _connect(self) -> Any:
        held: Any = self._database.reader.raw_connection()
        if not self._database.is_sqlite:
            for kind, query in _QUERIES.items():
                held.driver_connection.pgconn.prepare(kind.encode(), query.replace(":key", "$1").encode())
        return held

    def _close(self, _engine: Any) -> None:
        for held in [self._idle.get() for _ in range(CONNECTIONS)]:
            _drop(held)
            self._idle.put(None)


def _drop(held: Any) -> None:
    if held is not None:
        held.invalidate()


def _ask_sqlite(connection: sqlite3.Connection, kind: str, key: str) -> str | None:
    rows = connection.execute(_QUERIES[kind], {"key": key}).fetchall()
    return rows[0][0] if rows else None


def _ask_postgresql(connection: Any, kind: str, key: str) -> str | None:
    result = connection.pgconn.exec_prepared(kind.encode(), [key.encode()])
    if result.status != ExecStatus.TUPLES_OK:
        raise psycopg.OperationalError
    return result.get_value(0, 0).decode() if result.ntuples else None

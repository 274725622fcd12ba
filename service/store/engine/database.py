"""Connections to SQLite or PostgreSQL, and the two ways to use them: `read` and `write`."""

import select
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import orjson
import psycopg
import sqlalchemy as sql
from psycopg.errors import ReadOnlySqlTransaction
from sqlalchemy import URL, ColumnElement, Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session

from ...errors import Refusal
from .disk import Disk

TIMEOUT_SECONDS = 60
"""How long to wait for a connection, or for SQLite's one write lock."""

_DRIVER_OUTAGES = (psycopg.OperationalError, ReadOnlySqlTransaction, sqlite3.OperationalError)
UNAVAILABLE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError, *_DRIVER_OUTAGES)
"""The database is down, read-only, full or too busy. The same request may work later."""


def describe_outage(error: BaseException) -> str:
    """The driver's own first line, which holds neither the statement nor a password."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


class Database:
    """Connects on first use. A process that has used it must `close` it before it forks."""

    def __init__(self, url: str, lock_seconds: float = TIMEOUT_SECONDS) -> None:
        self.url = _parse_url(url)
        self.lock_seconds = lock_seconds
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.disk = Disk(self.url.database or "") if self.is_sqlite else None
        # With one connection, a process's writers queue in the pool instead of polling SQLite's lock.
        writers = 1 if self.is_sqlite else 4
        self.reader = self._engine(8, isolation_level="AUTOCOMMIT", pool_reset_on_return=None)
        self.writer = self._engine(writers)
        self.nondurable = self._engine(4)
        """For bookkeeping that can be redone: a power cut may undo its last commits, each whole."""
        if self.disk:
            _on_connect(self.writer, "PRAGMA synchronous = FULL")
            _on_connect(self.nondurable, "PRAGMA synchronous = NORMAL")
            event.listen(self.writer, "begin", partial(_begin_writing, self.disk))
            event.listen(self.writer, "before_cursor_execute", partial(_make_room_to_delete, self.disk))
        else:
            _on_connect(self.nondurable, "SET synchronous_commit = off")

    def read(self) -> Session:
        """A session outside any transaction: each statement sees all that is committed, and blocks nobody."""
        return Session(self.reader)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends. Never nest two, and keep it short."""
        with Session(self.writer, expire_on_commit=False) as session, session.begin():
            yield session

    def lookup(self, query: str, key: str) -> Any:
        """The first value that a query with one `?` finds, or None.

        Every fetch and prediction asks this, and the driver's cursor costs a third of SQLAlchemy's result.
        """
        pooled = self.reader.raw_connection()
        try:
            if "cursor" not in pooled.info:  # psycopg sets up its type adapters anew for each cursor
                pooled.info["cursor"] = pooled.cursor()
            cursor = pooled.info["cursor"]
            cursor.execute(query if self.is_sqlite else query.replace("?", "%s"), (key,))
            rows = cursor.fetchall()
        except BaseException:
            pooled.invalidate()
            raise
        pooled.close()
        return rows[0][0] if rows else None

    @contextmanager
    def own_connection(self) -> Iterator[Any]:
        """The driver's connection, outside the pool and any transaction, for holding a lock or listening."""
        pooled = self.reader.raw_connection()
        connection: Any = pooled.driver_connection
        pooled.detach()
        try:
            yield connection
        finally:
            pooled.invalidate()
            connection.close()  # the pool no longer does, and the garbage collector may be long in coming

    def close(self) -> None:
        for engine in (self.reader, self.writer, self.nondurable):
            engine.dispose()

    def clock(self) -> ColumnElement[float]:
        """Seconds since 1970 by the database's clock, on which all machines agree."""
        if self.is_sqlite:
            return sql.literal(time.time())
        return sql.cast(sql.extract("epoch", sql.func.clock_timestamp()), sql.Double)

    def _engine(self, connections: int, **options: Any) -> Engine:
        engine = create_engine(
            self.url,
            pool_size=connections,
            max_overflow=0,
            pool_timeout=TIMEOUT_SECONDS,
            pool_use_lifo=True,
            connect_args={"timeout": self.lock_seconds} if self.is_sqlite else _POSTGRESQL,
            json_serializer=_to_json,
            json_deserializer=orjson.loads,
            hide_parameters=True,
            **options,
        )
        if disk := self.disk:
            event.listen(engine, "do_connect", lambda *_: disk.make_room_to_connect())
            _on_connect(engine, "PRAGMA foreign_keys = ON", f"PRAGMA journal_size_limit = {64 << 20}")
            _on_connect(engine, "PRAGMA secure_delete = ON")  # what is deleted is overwritten with zeros
        else:
            # A frozen machine must lose its locks in time for its runs to be taken over.
            _on_connect(engine, "SET idle_in_transaction_session_timeout = '15s'")
            event.listen(engine, "handle_error", _as_outage)
            event.listen(engine, "checkout", _refuse_if_closed)
        return engine


_POSTGRESQL = {
    "client_encoding": "UTF8",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "tcp_user_timeout": 30_000,
}


def _parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        if text.count("@") > 1:  # the rest of the password would pass for the host, and be named in errors
            raise Refusal(
                "bad_setting", "In GAINTREE_DATABASE_URL, write the @ of a name or password as %40."
            )
        if not url.database:
            message = "GAINTREE_DATABASE_URL must end in the database's name: postgresql://user@host/name."
            raise Refusal("bad_setting", message)
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise Refusal(
        "bad_setting",
        "GAINTREE_DATABASE_URL must look like sqlite:///path/to/file.db or postgresql://user:password@host/name.",
    )


def _to_json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def _on_connect(engine: Engine, *statements: str) -> None:
    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        for statement in statements:
            connection.execute(statement)
        connection.commit()


def _begin_writing(disk: Disk, connection: Connection) -> None:
    """A transaction that read first and asked for the lock later would fail at once if another had it."""
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    driver: Any = connection.connection.driver_connection
    disk.fit_transaction(driver)


def _make_room_to_delete(disk: Disk, _connection: Any, _cursor: Any, statement: str, *_: Any) -> None:
    if statement.startswith("DELETE"):
        disk.make_room()


def _as_outage(context: ExceptionContext) -> Exception | None:
    """Whatever the server gave as its reason for ending a connection, another may work."""
    if isinstance(context.original_exception, ReadOnlySqlTransaction):
        # A session may stay read-only after the database has recovered, so the pool must open new ones.
        context.is_disconnect = True
    return exc.OperationalError(None, None, context.original_exception) if context.is_disconnect else None


def _refuse_if_closed(connection: Any, _record: Any, _proxy: Any) -> None:
    """An idle connection has something to read only if the server has left. This costs less than a ping."""
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    if poll.poll(0):
        raise exc.DisconnectionError

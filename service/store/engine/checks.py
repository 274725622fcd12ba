"""Whether a database is fit for the service: once at the start, and whenever a load balancer asks."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, delete, false, text

from ...errors import Refusal
from ..models import Heartbeat
from .database import Database

_OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""
_SCHEMAS_WITH_FORBIDDEN_TABLES = text("""
    SELECT DISTINCT quote_ident(nspname)
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace,
        unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
    WHERE relkind = 'r'
        AND (nspname = 'dbos' OR nspname = current_schema() AND relname = ANY(:ours))
        AND NOT has_table_privilege(pg_class.oid, privilege)
""")


def check_requirements(database: Database) -> None:
    """Raises a Refusal that says what to change."""
    if database.is_sqlite:
        _check_sqlite_version()
        return
    with database.reader.connect() as connection:
        _check_encoding(connection)
        _check_rights(connection)


def check_writable(database: Database) -> None:
    """Raises one of UNAVAILABLE unless a write would work. It does not wait for other writers."""
    if not database.disk:
        with database.nondurable.begin() as connection:
            connection.execute(delete(Heartbeat).where(false()))
        return
    if database.disk.is_full():
        raise sqlite3.OperationalError("the disk is full, or nearly")
    with database.own_connection() as driver:
        try:
            driver.executescript(
                "PRAGMA busy_timeout = 0; PRAGMA synchronous = NORMAL; PRAGMA user_version = 0"
            )
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise


def _check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Refusal(
            "unfit_database",
            f"This Python has SQLite {sqlite3.sqlite_version}, and Gaintree needs 3.35 or later. Use a "
            "Python with a newer one, such as uv's or conda's, or set GAINTREE_DATABASE_URL to PostgreSQL.",
        )


def _check_encoding(connection: Connection) -> None:
    if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
        raise Refusal(
            "unfit_database",
            f"The database's encoding is {encoding}, and Gaintree needs UTF8. Set GAINTREE_DATABASE_URL to "
            "one made with: CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0",
        )


def _check_rights(connection: Connection) -> None:
    if grants := list(_missing_grants(connection)):
        role = connection.scalar(text("SELECT quote_ident(current_user)"))
        statements = "; ".join(f"GRANT {grant} TO {role}" for grant in grants)
        message = f"The role {role} lacks rights. In this database, have its owner run: {statements}"
        raise Refusal("unfit_database", message)


def _missing_grants(connection: Connection) -> Iterator[str]:
    """The queue has a schema of its own. The right to create is needed only while tables are missing."""

    def ask(expression: str) -> Any:
        return connection.scalar(text(f"SELECT {expression}"))

    is_migrated = ask("to_regclass('alembic_version')")
    if not is_migrated and not ask("has_schema_privilege(current_schema(), 'CREATE')"):
        yield f"USAGE, CREATE ON SCHEMA {ask('quote_ident(current_schema())') or 'public'}"
    if not ask("to_regnamespace('dbos')"):
        if not ask("has_database_privilege(current_database(), 'CREATE')"):
            yield f"CREATE ON DATABASE {ask('quote_ident(current_database())')}"
    elif not ask("has_schema_privilege('dbos', 'USAGE')"):
        yield "USAGE ON SCHEMA dbos"
    ours = ["alembic_version", *Heartbeat.metadata.tables]
    for schema in connection.scalars(_SCHEMAS_WITH_FORBIDDEN_TABLES, {"ours": ours}):
        yield f"ALL ON ALL TABLES IN SCHEMA {schema}"
        yield f"ALL ON ALL SEQUENCES IN SCHEMA {schema}"

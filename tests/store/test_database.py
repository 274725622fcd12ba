from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from sqlalchemy import text

from gaintree.store.engine.database import UNAVAILABLE, Database
from gaintree.store.models import Heartbeat


def test_writers_that_read_first_neither_fail_nor_lose_an_update(database, database_url):
    def count_up(_):
        with closing(Database(database_url)) as own:
            for _ in range(20):
                with own.write() as session:
                    session.get_one(Heartbeat, "counter", with_for_update=True).seen_at += 1

    with database.write() as session:
        session.add(Heartbeat(id="counter", seen_at=0))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count_up, range(8)))
    with database.read() as session:
        assert session.get_one(Heartbeat, "counter").seen_at == 160


def test_a_transaction_that_the_server_ended_counts_as_an_outage(postgres):
    with closing(Database(postgres.new_database())) as database:

        def dawdle():
            with database.write() as session, database.read() as other:
                session.execute(text("SET idle_in_transaction_session_timeout = '1ms'"))
                other.execute(text("SELECT pg_sleep(0.3)"))
                session.execute(text("SELECT 1"))

        with pytest.raises(UNAVAILABLE):
            dawdle()


def test_a_lookup_outlives_its_connection(postgres):
    with closing(Database(postgres.new_database())) as database:
        with pytest.raises(UNAVAILABLE):
            database.lookup("SELECT pg_terminate_backend(pg_backend_pid()), ?", "key")
        assert database.lookup("SELECT ?", "key") == "key"


@pytest.mark.parametrize("engine", ["writer", "nondurable"])
def test_sessions_that_were_opened_read_only_are_replaced(postgres, engine):
    def write():
        with getattr(database, engine).begin() as connection:
            return connection.execute(text("CREATE TABLE written AS SELECT 1")).rowcount

    with closing(Database(postgres.new_database())) as database:
        postgres.execute(f"ALTER DATABASE {database.url.database} SET default_transaction_read_only = on")
        with pytest.raises(UNAVAILABLE, match="read-only"):
            write()
        postgres.execute(f"ALTER DATABASE {database.url.database} RESET ALL")
        assert write() == 1


def test_own_connections_leave_no_file_open(database):
    def open_files():
        with database.own_connection() as connection:
            connection.execute("SELECT count(*) FROM datasets").fetchall()
        return psutil.Process().num_fds()

    counts = [open_files() for _ in range(10)]
    assert counts[-1] <= counts[1]

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from gaintree.store.database import UNAVAILABLE, Database
from gaintree.store.models import IdempotencyKey, Worker, now
from gaintree.store.schema import upgrade
from gaintree.store.upkeep import tidy


def test_writers_that_read_first_neither_fail_nor_lose_an_update(database, database_url):
    def count_up(_):
        with closing(Database(database_url)) as own:
            for _ in range(20):
                with own.write() as session:
                    session.get_one(Worker, "counter", with_for_update=True).seen_at += 1

    with database.write() as session:
        session.add(Worker(id="counter", seen_at=0))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count_up, range(8)))
    with database.read() as session:
        assert session.get_one(Worker, "counter").seen_at == 160


def test_a_transaction_that_the_server_ended_counts_as_an_outage(postgres):
    with closing(Database(postgres.new_database())) as database:

        def dawdle():
            with database.write() as session, database.read() as other:
                session.execute(text("SET idle_in_transaction_session_timeout = '1ms'"))
                other.execute(text("SELECT pg_sleep(0.3)"))
                session.execute(text("SELECT 1"))

        with pytest.raises(UNAVAILABLE):
            dawdle()


def test_only_old_idempotency_keys_are_forgotten(database):
    with database.write() as session:
        for key, hours in [("old", 25), ("young", 23)]:
            made = now() - timedelta(hours=hours)
            session.add(IdempotencyKey(key=key, fingerprint="", resource_id="", created_at=made))
    tidy(database)
    with database.read() as session:
        assert session.scalars(select(IdempotencyKey.key)).all() == ["young"]


def test_sqlite_gives_deleted_space_back(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/db")) as database:
        upgrade(database)
        for statement in ["CREATE TABLE large AS SELECT zeroblob(50000000)", "DELETE FROM large"]:
            with database.write() as session:
                session.execute(text(statement))
        tidy(database)
    assert (tmp_path / "db").stat().st_size < 1_000_000

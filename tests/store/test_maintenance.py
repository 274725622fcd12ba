from contextlib import closing
from datetime import timedelta

from sqlalchemy import select, text

from gaintree.store.engine.database import Database
from gaintree.store.engine.maintenance import run_maintenance
from gaintree.store.engine.schema import upgrade
from gaintree.store.models import IdempotencyKey, now


def test_only_old_idempotency_keys_are_forgotten(database):
    with database.write() as session:
        for key, hours in [("old", 25), ("young", 23)]:
            made = now() - timedelta(hours=hours)
            session.add(IdempotencyKey(key=key, fingerprint="", resource_id="", created_at=made))
    run_maintenance(database)
    with database.read() as session:
        assert session.scalars(select(IdempotencyKey.key)).all() == ["young"]


def test_sqlite_gives_deleted_space_back(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/db")) as database:
        upgrade(database)
        run_maintenance(database)
        empty = (tmp_path / "db").stat().st_size
        for statement in ["CREATE TABLE large AS SELECT zeroblob(50000000)", "DROP TABLE large"]:
            with database.write() as session:
                session.execute(text(statement))
        while run_maintenance(database):
            pass
    assert (tmp_path / "db").stat().st_size == empty

import secrets
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import make_url

from gaintree.errors import Refusal
from gaintree.server.startup import migrate
from gaintree.settings import Settings
from gaintree.store.engine.checks import check_writable
from gaintree.store.engine.database import UNAVAILABLE, Database
from tests.support.service import eventually


def refusal(url):
    with pytest.raises(Refusal) as refused:
        migrate(Settings(database_url=url))
    assert "\n" not in str(refused.value)
    return str(refused.value)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.35" in refusal(f"sqlite:///{tmp_path}/db")


def test_a_file_of_another_kind_is_named(tmp_path):
    (tmp_path / "db").write_text("a,b\n" * 100)
    assert "not a database" in refusal(f"sqlite:///{tmp_path}/db")


@pytest.mark.parametrize("name", ["", "absent"])
def test_the_url_must_name_a_database(postgres, name):
    assert (name or "the database's name") in refusal(postgres.url(name))


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_another_encoding_is_named(postgres, encoding):
    url = postgres.new_database(f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    assert f"encoding is {encoding}" in refusal(url)


@pytest.mark.parametrize("migrated_by_owner", [False, True])
def test_the_rights_that_a_refusal_asks_for_are_enough(postgres, migrated_by_owner):
    owners_url, role = postgres.new_database(), f"role_{secrets.token_hex(4)}"
    url = make_url(owners_url).set(username=role)
    postgres.execute(
        f"CREATE ROLE {role} LOGIN PASSWORD '{url.password}'",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
        database=url.database,
    )
    if migrated_by_owner:
        migrate(Settings(database_url=owners_url))

    as_role = url.render_as_string(hide_password=False)
    postgres.execute(refusal(as_role).partition("run: ")[2], database=url.database)
    migrate(Settings(database_url=as_role))
    with closing(Database(as_role)) as database:
        assert is_writable(database)


def is_writable(database):
    try:
        check_writable(database)
    except UNAVAILABLE:
        return False
    return True


def test_a_long_write_does_not_count_as_an_outage(database):
    with database.write() as session:
        session.connection()
        assert is_writable(database)


def test_a_read_only_spell_is_noticed_and_so_is_its_end(postgres):
    url = postgres.new_database()
    migrate(Settings(database_url=url))
    with closing(Database(url)) as database:
        with postgres.read_only():
            eventually(lambda: not is_writable(database), seconds=10)
        eventually(lambda: is_writable(database), seconds=10)

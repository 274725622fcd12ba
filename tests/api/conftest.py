"""Each fixture here runs its tests on SQLite and on PostgreSQL. Clients hold every answer to the spec."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy import delete

from gaintree.app import create_app
from gaintree.jobs import migrate
from gaintree.settings import Settings
from gaintree.store.engine.database import Database
from gaintree.store.models import AliasMove, Dataset, Experiment, IdempotencyKey, StoredTree
from tests.support.conformance import ConformingClient
from tests.support.imports import check_import
from tests.support.service import Workers

EXAMPLES = Path(__file__).parents[2] / "examples"


def migrated(url):
    database = Database(url)
    migrate(database)
    database.close()
    return url


@pytest.fixture(scope="session")
def shared_url(new_database_url):
    return migrated(new_database_url())


@pytest.fixture(scope="session")
def unserved_url(new_database_url):
    return migrated(new_database_url())


@pytest.fixture(scope="session")
def workers(shared_url):
    """A real job worker on the database of `client`."""
    with Workers(shared_url) as running:
        yield running


@pytest.fixture(scope="session")
def app_with():
    """The app with these settings. Tests share it, since making one takes longer than most tests."""

    @cache
    def make(**settings):
        app = create_app(Settings(**settings))
        app.test_client_class = ConformingClient
        return app

    return make


@pytest.fixture
def make_client(app_with, shared_url):
    """Makes a test client with these settings. After the test, its database is emptied.

    Before that, each tree that the test built is fetched and imported, and must come out the same.
    """

    def check_imports(url):
        client = app_with(database_url=url).test_client()
        for tree in client.get("/v1/trees").json["items"]:
            if tree["run_id"]:
                check_import(client, tree["id"])

    def empty(backend):
        with backend.write() as session:
            for model in (Dataset, Experiment, IdempotencyKey, StoredTree, AliasMove):
                session.execute(delete(model))
        backend.database.close()

    def make(**settings):
        app = app_with(**{"database_url": shared_url, **settings})
        cleanup.callback(empty, app.extensions["backend"])
        cleanup.callback(check_imports, settings.get("database_url", shared_url))
        return app.test_client()

    with ExitStack() as cleanup:
        yield make


@pytest.fixture
def client(make_client):
    return make_client()


@pytest.fixture
def idle_client(make_client, unserved_url):
    """A client of a database that no worker serves, so its runs stay queued."""
    return make_client(database_url=unserved_url)


@pytest.fixture
def upload(client):
    """Uploads an example by its name, or CSV text, and gives the dataset."""

    def upload(table="tennis", via=client, **query):
        data = table.encode() if "\n" in table else (EXAMPLES / f"{table}.csv").read_bytes()
        answer = via.post("/v1/datasets", data=data, content_type="text/csv", query_string=query)
        assert answer.status_code == 201, answer.text
        return answer.json

    return upload


@pytest.fixture
def build(client, upload, workers):
    """Runs on a dataset, or on what `upload` takes, and gives the run: C4.5's tree alone, unless told."""

    def build(table="tennis", **body):
        dataset = upload(table) if isinstance(table, str) else table
        body = {"dataset_id": dataset["id"], "criterion": "gain_ratio", "validation": None, **body}
        answer = client.post("/v1/runs", json=body, headers={"Prefer": "wait=120"})
        assert answer.json["status"] == "succeeded", answer.text
        return answer.json

    return build

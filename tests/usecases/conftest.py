import io

import pytest

from gaintree.settings import Settings
from gaintree.table import ReadOptions
from gaintree.usecases import datasets
from gaintree.usecases.backend import Backend
from tests.support.tables import TENNIS


@pytest.fixture
def backend(database, database_url):
    """On a migrated, empty database, with no Flask app and no worker."""
    backend = Backend(Settings(database_url=database_url))
    yield backend
    backend.database.close()


@pytest.fixture
def upload(backend):
    return lambda: datasets.upload(backend, io.BytesIO(TENNIS), ReadOptions())["id"]

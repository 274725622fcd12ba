import pytest

from tests.support.postgres import Postgres


@pytest.fixture
def own_postgres(postgres):
    """A server that the test may kill."""
    with Postgres() as server:
        yield server

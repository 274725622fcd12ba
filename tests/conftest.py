import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gaintree import kernels, learn, table
from gaintree.store.engine.database import Database
from gaintree.store.engine.schema import upgrade
from tests.support.postgres import Postgres, find_programs

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart():
    """Compiles the kernels once, before the parallel workers start."""
    if not kernels.is_compiled():
        table.warm_up()
        learn.warm_up()


def forbid_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("GAINTREE_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]} (GAINTREE_FORBID_SKIPS is set)"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return forbid_skip((yield))


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public tables and their J48 trees."""
    if not (folder := os.environ.get("GAINTREE_REFERENCE_DATA")):
        pytest.skip("GAINTREE_REFERENCE_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database_url(request, tmp_path_factory):
    """A function that makes an empty database. A test that depends on it runs on both kinds."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database') / 'gaintree.db'}"


@pytest.fixture
def database_url(new_database_url):
    return new_database_url()


@pytest.fixture
def database(database_url):
    """A migrated, empty database."""
    database = Database(database_url)
    upgrade(database)
    yield database
    database.close()

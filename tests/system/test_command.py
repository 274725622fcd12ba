import socket
import subprocess

import pytest

from tests.support.postgres import free_port
from tests.support.service import GAINTREE, Service, environment_for, started_together
from tests.support.tables import TENNIS

pytestmark = pytest.mark.slow


def refusal(folder, *arguments, **settings):
    environment = environment_for(**{"database_url": "", **settings})
    result = subprocess.run(
        [GAINTREE, *arguments], env=environment, cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


def test_four_servers_start_together_on_an_empty_database(database_url):
    services = [Service(database_url, workers, web_processes=1) for workers in (0, 0, 0, 1)]
    with started_together(*services):
        run = services[1].build(services[0].upload(TENNIS))
        assert services[2].get(f"/v1/trees/{run['tree_id']}")["summary"]["leaves"] == 5


def test_an_open_address_needs_keys(tmp_path):
    assert "GAINTREE_API_KEYS" in refusal(tmp_path, "serve", "--host", "0.0.0.0")


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert port in refusal(tmp_path, "serve", "--port", port)


@pytest.mark.parametrize(
    "login", ["postgresql://me:hunter2", "mysql://me:hunter2", "postgresql://me:a@hunter2"]
)
def test_an_unusable_database_is_reported_without_its_password(tmp_path, login):
    message = refusal(tmp_path, "migrate", database_url=f"{login}@127.0.0.1:{free_port()}/db")
    assert "GAINTREE_DATABASE_URL" in message
    assert "hunter2" not in message


def test_a_missing_folder_is_named(tmp_path):
    assert "nowhere" in refusal(tmp_path, "migrate", database_url=f"sqlite:///{tmp_path}/nowhere/db")

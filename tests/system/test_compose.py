"""No container engine is needed: Compose resolves the file, and its very commands run as processes."""

import os
import shutil
import subprocess

import pytest
import yaml
from sqlalchemy import make_url

from tests.support.postgres import free_port
from tests.support.service import GAINTREE, Command, Service, environment_for, eventually, started_together
from tests.support.tables import ROOT, TENNIS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed"),
]


def resolve(**variables):
    command = ["docker-compose", "--env-file", os.devnull, "--file", ROOT / "docker-compose.yml", "config"]
    return subprocess.run(
        command, env={"PATH": os.environ["PATH"], **variables}, capture_output=True, text=True
    )


@pytest.mark.parametrize("missing", ["POSTGRES_PASSWORD", "GAINTREE_API_KEYS"])
def test_no_secret_is_built_in(missing):
    result = resolve(**{name: "x" for name in ["POSTGRES_PASSWORD", "GAINTREE_API_KEYS"] if name != missing})
    assert result.returncode != 0
    assert missing in result.stderr


class Container(Command):
    """Ready when its own health check passes."""

    def __init__(self, definition, database):
        url = make_url(definition["environment"]["GAINTREE_DATABASE_URL"])
        here = url.set(host=database.host, port=database.port, database=database.database)
        environment = environment_for("") | definition["environment"]
        environment |= {"GAINTREE_DATABASE_URL": str(here), "PATH": f"{GAINTREE.parent}:{os.environ['PATH']}"}
        super().__init__(definition["command"], environment)
        kind, *words = definition["healthcheck"]["test"]
        self.check = words if kind == "CMD" else ["sh", "-c", *words]

    def is_ready(self):
        if not (self.logged("Serving at") or self.logged("Worker ready")):
            return False  # each check starts a process, which would only slow the start
        check = subprocess.run(self.check, env=self.environment, cwd=self.folder.name, capture_output=True)
        return check.returncode == 0


def test_the_services_become_healthy_and_build_a_tree(postgres):
    port, database = free_port(), make_url(postgres.new_database())
    result = resolve(POSTGRES_PASSWORD=postgres.password, GAINTREE_API_KEYS="key", GAINTREE_PORT=str(port))
    assert result.returncode == 0, result.stderr
    services = yaml.safe_load(result.stdout)["services"]

    names = ["api"] + ["worker"] * services["worker"]["deploy"]["replicas"]
    containers = [Container(services[name], database) for name in names]
    api = Service("", port=port, api_keys="key")  # not started: only its client is used
    with started_together(*containers), api.client, api.folder:
        run = api.build(api.upload(TENNIS))
        assert api.get(f"/v1/trees/{run['tree_id']}")["summary"]["leaves"] == 5
        eventually(lambda: any(worker.logged("Run succeeded") for worker in containers[1:]))
        assert [container.stop() for container in containers] == [0, 0, 0]

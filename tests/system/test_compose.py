"""No container engine is needed: Compose resolves the file, and its very commands run as processes."""

import os
import re
import shutil
import subprocess
from dataclasses import fields

import psycopg
import pytest
import yaml
from sqlalchemy import make_url

from gaintree.settings import Settings
from tests.support.postgres import find_programs, free_port
from tests.support.service import GAINTREE, Command, Service, environment_for, eventually, started_together
from tests.support.tables import ROOT, TENNIS

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed"),
]


def resolve(env_file=os.devnull, **variables):
    command = ["docker-compose", "--env-file", env_file, "--file", ROOT / "docker-compose.yml", "config"]
    return subprocess.run(
        command, env={"PATH": os.environ["PATH"], **variables}, capture_output=True, text=True
    )


@pytest.mark.parametrize("missing", ["POSTGRES_PASSWORD", "GAINTREE_API_KEYS"])
def test_no_secret_is_built_in(missing):
    result = resolve(**{name: "x" for name in ["POSTGRES_PASSWORD", "GAINTREE_API_KEYS"] if name != missing})
    assert result.returncode != 0
    assert missing in result.stderr


def test_settings_in_the_env_file_reach_the_containers(tmp_path):
    fixed = {"database_url", "heartbeat_file"}
    given = {f"GAINTREE_{each.name.upper()}": "7" for each in fields(Settings) if each.name not in fixed}
    (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in given.items()))
    services = yaml.safe_load(resolve(tmp_path / ".env", POSTGRES_PASSWORD="x").stdout)["services"]
    assert given.items() <= services["api"]["environment"].items()
    unseen_by_workers = given.keys() - services["worker"]["environment"].keys()
    assert unseen_by_workers == {name for name in given if name.endswith("_KEYS")}


def in_database_container(program, database, folder):
    """Runs the operations page's command for this program, as the database's container would."""
    prefix = "$ docker compose exec -T db "
    page = (ROOT / "docs/operations.md").read_text().splitlines()
    [command] = [line.removeprefix(prefix) for line in page if line.startswith(prefix + program)]
    environment = {
        "PATH": str(find_programs()),
        "PGHOST": database.host,
        "PGPORT": str(database.port),
        "PGPASSWORD": database.password,
    }
    command = re.sub(r"(?<!--username=)gaintree", database.database, command)
    subprocess.run(command, shell=True, check=True, cwd=folder, env=environment)


def test_the_documented_backup_replaces_what_a_database_holds(postgres, tmp_path):
    source, target = postgres.new_database(), postgres.new_database()
    postgres.execute("CREATE TABLE kept AS SELECT 'then' AS value", database=make_url(source).database)
    postgres.execute("CREATE TABLE kept AS SELECT 'now' AS value", database=make_url(target).database)
    in_database_container("pg_dump", make_url(source), tmp_path)
    for program in ("dropdb", "createdb", "pg_restore"):
        in_database_container(program, make_url(target), tmp_path)
    with psycopg.connect(target) as connection:
        assert connection.execute("SELECT value FROM kept").fetchall() == [("then",)]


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

import os
import resource
import signal
import sqlite3
from contextlib import closing
from secrets import token_hex

import psutil
import psycopg
import pytest

from tests.support.disk import can_mount
from tests.support.faults import survive_on_postgres, survive_on_sqlite
from tests.support.postgres import Postgres
from tests.support.runs import builder_of, cancel, start_endless_run, start_run
from tests.support.service import Service, Workers, eventually, started_together
from tests.support.tables import TENNIS, noisy_csv

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def own_postgres(postgres):
    """A server that these tests may kill."""
    with Postgres() as server:
        yield server


@pytest.mark.skipif(not can_mount(), reason="a small disk cannot be mounted")
def test_random_faults_harm_no_job_on_sqlite(tmp_path):
    tally = survive_on_sqlite(tmp_path, runs=40, strikes=5, takeover_seconds=1)
    assert tally["interrupted"] >= 1


def test_random_faults_harm_no_job_on_postgresql(own_postgres):
    tally = survive_on_postgres(own_postgres, runs=48, strikes=6, takeover_seconds=1)
    assert tally["kill_database"] == 1
    assert tally["interrupted"] >= 1


def test_a_run_that_keeps_killing_its_worker_fails_and_harms_no_other(database_url):
    with Service(database_url, run_attempts=2) as service:
        run = start_endless_run(service)
        neighbour = service.submit(dataset_id=service.upload(TENNIS))
        for attempt in (1, 2):
            os.kill(builder_of(service, run, attempt), signal.SIGKILL)
        assert service.ended(run)["error"]["code"] == "worker_died"
        assert len(service.logged("Run started", run_id=run["id"])) == 2
        assert service.ended(neighbour)["status"] == "succeeded"


def test_an_interrupted_run_goes_first_and_its_experiment_goes_on(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", workers=1, run_attempts=1) as service:
        request = {"dataset_ids": [service.upload(noisy_csv(20_000))], "validation": {"repeats": 1_000}}
        first, second, third = ({"id": each} for each in service.submit("experiments", **request)["run_ids"])
        os.kill(builder_of(service, first), signal.SIGTERM)  # which is not a crash
        builder_of(service, first, attempt=2)
        cancel(service, first)
        os.kill(builder_of(service, second), signal.SIGKILL)
        builder_of(service, third)
        assert service.get(f"/v1/runs/{second['id']}")["error"]["code"] == "worker_died"


def test_no_restart_of_the_service_counts_against_a_run(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", run_attempts=1, takeover_seconds=1) as service:
        run = start_endless_run(service)
        assert service.stop() == 0
        builder_of(service.start(), run, attempt=2)

        children = service.processes()[1:]
        service.process.kill()  # the supervisor alone
        service.process.wait()
        eventually(lambda: not any(map(is_alive, children)))
        builder_of(service.start(), run, attempt=3)
        assert service.get(f"/v1/runs/{run['id']}")["status"] == "running"


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_frozen_machine_loses_its_run_and_cannot_write_a_second_result(postgres):
    url = postgres.new_database()
    service, frozen = Service(url, workers=0, takeover_seconds=1), Workers(url, takeover_seconds=1)
    with started_together(service, frozen):
        dataset_id = service.upload(TENNIS)
        with psycopg.connect(url) as connection:
            connection.execute("LOCK TABLE chunks")  # so that the run cannot end before the freeze
            run = service.submit(dataset_id=dataset_id)
            builder_of(frozen, run)
            frozen.signal_all(signal.SIGSTOP)
        with Workers(url, takeover_seconds=1) as other:
            result = service.ended(run)
            assert other.logged("Run started", run_id=run["id"])
        assert result["status"] == "succeeded"

        frozen.signal_all(signal.SIGCONT)
        eventually(lambda: frozen.logged("taken over", run_id=run["id"]))
        assert service.build(service.upload(TENNIS))["status"] == "succeeded"
        assert service.get(f"/v1/runs/{run['id']}") == result
        trees = service.get("/v1/trees", dataset_id=run["dataset_id"])["items"]
        assert [tree["id"] for tree in trees] == [result["tree_id"]]


def test_a_frozen_worker_and_a_dead_gunicorn_are_replaced(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", takeover_seconds=1, run_attempts=1) as service:
        run = start_endless_run(service)
        os.kill(frozen := builder_of(service, run), signal.SIGSTOP)
        assert builder_of(service, run, attempt=2) != frozen

        [gunicorn] = [child for child in service.processes()[0].children() if child.children()]
        for process in [gunicorn, *gunicorn.children()]:
            process.kill()
        eventually(service.is_ready)


def test_the_service_outlives_a_restart_of_the_database(own_postgres):
    with Service(own_postgres.new_database()) as service:
        run = start_endless_run(service)
        own_postgres.crash()
        refused = service.client.get("/v1/runs")
        assert (refused.status_code, "Retry-After" in refused.headers) == (503, True)
        eventually(lambda: service.logged("Waiting for the database"))

        own_postgres.start()
        cancel(service, run)
        assert service.build(service.upload(TENNIS))["status"] == "succeeded"
        assert own_postgres.password not in service.log + refused.text


def test_a_run_outlives_a_read_only_spell(own_postgres):
    with Service(own_postgres.new_database()) as service:
        run = start_run(service, repeats=10)
        with own_postgres.read_only():
            eventually(
                lambda: (
                    service.client.patch(f"/v1/runs/{run['id']}", json={"name": token_hex()}).status_code
                    == 503
                )
            )
            eventually(lambda: service.logged("Waiting for the database", pid=builder_of(service, run)))
        assert service.ended(run)["status"] == "succeeded"
        assert len(service.logged("Run started")) == 1


def test_an_error_that_nothing_handles_replaces_the_worker(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db") as service, closing(sqlite3.connect(tmp_path / "db", 30)) as db:
        run = start_endless_run(service)
        db.executescript("""
            CREATE TRIGGER fault BEFORE UPDATE OF progress ON runs WHEN old.crashes = 0
            BEGIN SELECT raise(ABORT, 'a fault'); END;
            CREATE TRIGGER another BEFORE UPDATE OF error ON runs BEGIN SELECT raise(ABORT, 'a fault'); END;
        """)
        assert builder_of(service, run, attempt=2) != builder_of(service, run)
        eventually(lambda: service.get(f"/v1/runs/{run['id']}")["progress"] > 0)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit another process's files")
def test_a_full_disk_refuses_uploads_and_keeps_results_waiting(tmp_path):
    def allow(processes, size):
        for process in processes:
            process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Service(f"sqlite:///{tmp_path}/db") as service:
        run = start_run(service, repeats=10)
        allow(service.processes(), service.log_path.stat().st_size + 20_000)  # room for the log alone
        refused = service.client.post("/v1/datasets", content=noisy_csv(900))
        assert (refused.status_code, "Retry-After" in refused.headers) == (503, True)
        eventually(lambda: service.logged("Waiting for the database", pid=builder_of(service, run)))

        allow(service.processes(), resource.RLIM_INFINITY)
        assert service.ended(run)["status"] == "succeeded"
        assert len(service.get("/v1/datasets")["items"]) == 1

import os
import resource
import signal

import psutil
import pytest

from tests.support.faults import survive_faults
from tests.support.runs import builder_of, cancel, start_endless_run, start_run
from tests.support.service import Service, Workers, eventually
from tests.support.tables import TENNIS, noisy_csv


def test_random_kills_harm_no_run_on_sqlite(tmp_path):
    assert survive_faults(f"sqlite:///{tmp_path}/db", None, runs=30, faults=3).total() >= 3


def test_random_kills_harm_no_run_on_postgresql(own_postgres):
    assert survive_faults(own_postgres.new_database(), own_postgres, runs=30, faults=3).total() >= 3


def test_a_run_that_keeps_killing_its_worker_fails_and_harms_no_other(database_url):
    with Service(database_url, run_attempts=2) as service:
        run = start_endless_run(service)
        neighbour = service.submit(dataset_id=service.upload(TENNIS))
        for attempt in (1, 2):
            os.kill(builder_of(service, run, attempt), signal.SIGKILL)
        assert service.ended(run)["error"]["code"] == "worker_died"
        assert service.ended(neighbour)["status"] == "succeeded"


def test_no_restart_of_the_service_counts_against_a_run(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", run_attempts=1) as service:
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
    with Service(url, workers=0, takeover_seconds=2) as service, Workers(url) as frozen:
        run = start_run(service, repeats=5)
        frozen.signal_all(signal.SIGSTOP)
        with Workers(url):
            result = service.ended(run)
        assert result["status"] == "succeeded"

        frozen.signal_all(signal.SIGCONT)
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

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gaintree.jobs import Jobs
from gaintree.settings import Settings
from gaintree.store.database import Database
from tests.support.runs import cancel, start_endless_run
from tests.support.service import Service, eventually
from tests.support.tables import TENNIS, noisy_csv

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def url(new_database_url):
    return new_database_url()


@pytest.fixture(scope="module")
def service(url):
    with Service(url, workers=1) as service:
        yield service


@pytest.fixture(scope="module")
def tennis(service):
    return service.upload(TENNIS)


def submit_experiment(service, dataset_id, runs):
    grid = {"min_cases": list(range(1, runs + 1))}
    return service.submit("experiments", dataset_ids=[dataset_id], criteria=["gini"], grid=grid)


def test_a_run_reports_its_progress_and_cancelling_frees_its_worker(service, tennis):
    run = start_endless_run(service)
    eventually(lambda: 0 < service.get(f"/v1/runs/{run['id']}")["progress"] < 1)
    cancel(service, run)
    assert service.build(tennis)["status"] == "succeeded"
    assert service.get(f"/v1/runs/{run['id']}")["status"] == "cancelled"


def test_deleting_a_dataset_stops_its_build(service, tennis):
    run = start_endless_run(service)
    service.client.delete(f"/v1/datasets/{run['dataset_id']}?cascade=true").raise_for_status()
    assert service.build(tennis)["status"] == "succeeded"


def test_a_single_run_does_not_wait_behind_an_experiment(service, tennis):
    blocker = start_endless_run(service)
    experiment = submit_experiment(service, tennis, runs=10)
    single = service.submit(dataset_id=tennis)
    cancel(service, blocker)
    service.ended(experiment, "experiments")
    order = [entry["run_id"] for entry in service.logged("Run started")]
    assert order[order.index(blocker["id"]) + 1 :][:2] == [experiment["run_ids"][0], single["id"]]


def test_an_experiment_ends_though_its_next_runs_are_cancelled_or_deleted(service, tennis):
    blocker = start_endless_run(service)
    experiment = submit_experiment(service, tennis, runs=4)
    deleted, cancelled, *others = experiment["run_ids"]
    service.client.delete(f"/v1/runs/{deleted}?cascade=true").raise_for_status()
    cancel(service, {"id": cancelled})
    cancel(service, blocker)
    service.ended(experiment, "experiments")
    assert [service.get(f"/v1/runs/{run_id}")["status"] for run_id in others] == ["succeeded"] * 2


def test_no_job_outlasts_its_run(service, url, tennis):
    blocker = start_endless_run(service)
    experiment = submit_experiment(service, tennis, runs=300)
    service.client.post(f"/v1/experiments/{experiment['id']}/cancel").raise_for_status()
    cancel(service, blocker)
    service.build(tennis)
    with closing(Database(url)) as database:
        jobs = Jobs(database, Settings())
        eventually(lambda: not jobs.client.list_workflows())


def test_sixteen_clients_at_once_get_all_their_trees(service, tennis):
    with ThreadPoolExecutor(16) as clients:
        runs = list(clients.map(lambda _: service.build(tennis, validation=None), range(96)))
    assert len({run["tree_id"] for run in runs if run["status"] == "succeeded"}) == 96


def test_every_line_of_the_log_is_json_and_holds_no_data(service):
    run = service.build(service.upload(b"salary,secret_class\n1,swordfish\n2,marlin\n"))
    eventually(lambda: service.logged("Run succeeded", run_id=run["id"]))
    assert all(json.loads(line)["time"] for line in service.log.splitlines())
    assert "swordfish" not in service.log
    assert "secret_class" not in service.log


def test_a_run_past_its_time_limit_fails_and_the_next_succeeds(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", run_seconds=1) as service:
        error = service.ended(start_endless_run(service))["error"]
        assert (error["code"], "GAINTREE_RUN_SECONDS" in error["message"]) == ("time_limit", True)
        assert service.build(service.upload(TENNIS))["status"] == "succeeded"


def test_a_run_past_its_memory_limit_fails_and_the_next_succeeds(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", run_memory_bytes=30 << 20) as service:
        error = service.build(service.upload(noisy_csv(500_000)))["error"]
        assert (error["code"], "GAINTREE_RUN_MEMORY_BYTES" in error["message"]) == ("memory_limit", True)
        assert service.build(service.upload(TENNIS))["status"] == "succeeded"

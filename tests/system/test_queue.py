import json
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from gaintree.jobs import Jobs
from gaintree.settings import Settings
from gaintree.store.engine.database import Database
from tests.support.runs import builder_of, cancel, start_endless_run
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


def test_a_tiny_run_goes_ahead_of_large_ones(service, tennis):
    blocker = start_endless_run(service)
    large = [service.submit(dataset_id=blocker["dataset_id"], validation={"repeats": 999}) for _ in range(5)]
    tiny = service.submit(dataset_id=tennis)
    cancel(service, blocker)
    assert service.ended(tiny, seconds=20)["status"] == "succeeded"
    builder_of(service, large[0])
    for run in large:
        cancel(service, run)


def test_an_experiment_ends_though_its_next_runs_are_cancelled_or_deleted(service, tennis):
    blocker = start_endless_run(service)
    experiment = submit_experiment(service, tennis, runs=4)
    deleted, cancelled, *others = experiment["run_ids"]
    service.client.delete(f"/v1/runs/{deleted}?cascade=true").raise_for_status()
    cancel(service, {"id": cancelled})
    cancel(service, blocker)
    service.ended(experiment, "experiments")
    assert [service.get(f"/v1/runs/{run_id}")["status"] for run_id in others] == ["succeeded"] * 2


def test_no_workflow_outlasts_its_run(service, url, tennis):
    blocker = start_endless_run(service)
    experiment = submit_experiment(service, tennis, runs=300)
    service.client.post(f"/v1/experiments/{experiment['id']}/cancel").raise_for_status()
    cancel(service, blocker)
    service.build(tennis)
    with closing(Database(url)) as database:
        jobs = Jobs(database, Settings())
        eventually(lambda: not jobs.client.list_workflows())


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux lets a process ask for this")
def test_a_machine_out_of_memory_would_kill_a_worker_first(service):
    scores = {each.pid: int(Path(f"/proc/{each.pid}/oom_score").read_text()) for each in service.processes()}
    assert max(scores, key=scores.get) in service.worker_pids()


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


def test_a_cancelled_build_gives_its_memory_back(tmp_path):
    def resident_megabytes():
        with suppress(psutil.NoSuchProcess):
            return max(
                (psutil.Process(pid).memory_info().rss >> 20 for pid in service.worker_pids()), default=0
            )
        return 0

    with Service(f"sqlite:///{tmp_path}/db") as service:
        idle = resident_megabytes()
        run = service.submit(dataset_id=service.upload(noisy_csv(500_000)), validation={"repeats": 1_000})
        eventually(lambda: resident_megabytes() > idle + 200)
        cancel(service, run)
        eventually(lambda: 0 < resident_megabytes() < idle + 140, seconds=10)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit another process's memory")
def test_a_worker_that_runs_out_of_memory_is_replaced(tmp_path):
    with Service(f"sqlite:///{tmp_path}/db", build_threads=1) as service:
        tennis, large = service.upload(TENNIS), service.upload(noisy_csv(500_000))
        worker = psutil.Process(builder_of(service, service.build(tennis)))
        worker.rlimit(resource.RLIMIT_DATA, (worker.memory_info().data + (30 << 20), resource.RLIM_INFINITY))
        assert service.build(large)["error"]["code"] in ("memory_limit", "build_failed")
        run = service.build(tennis)
        assert (run["status"], builder_of(service, run) != worker.pid) == ("succeeded", True)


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

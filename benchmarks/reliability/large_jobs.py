"""What jobs of real size do to everyone else: a huge experiment, a backlog, and cancelled builds."""

import resource
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import psutil
from sqlalchemy import Text, cast, func, select

from gaintree.store.engine.database import Database
from gaintree.store.models import Experiment, Run
from tests.support.runs import builder_of, cancel
from tests.support.service import Service, eventually
from tests.support.tables import TENNIS, noisy_csv

from ..harness import new_database

WORKER_CAP_BYTES = 3 << 30


def measure(kind: str) -> Iterator[list[object]]:
    """Lines of the database, a case, its figure and the most that it may be."""
    with new_database(kind) as url:
        with Service(url, workers=0) as service:
            yield [kind, "Longest write beside a 100 × 100 grid, s", longest_write_beside_grid(service), 1]
        yield [kind, "The grid's stored options, MiB", stored_option_bytes(url) / 2**20, 10]
    with new_database(kind) as url, Service(url, workers=1) as service:
        dataset_id = service.upload(noisy_csv(1_000_000, columns=20))
        yield [
            kind,
            "Growth after eight cancelled builds, MiB",
            growth_after_cancels(service, dataset_id),
            140,
        ]
        yield [kind, "Large runs of 100 that a tiny one waits for", large_runs_ahead(service, dataset_id), 1]


def longest_write_beside_grid(service: Service) -> float:
    """The grid is on 10,000 columns, with 5,000 names in `ignore`."""
    tennis = service.upload(TENNIS)
    request = {
        "dataset_ids": [service.upload(noisy_csv(20, columns=9_999))],
        "criteria": ["gini"],
        "options": {"ignore": [f"x{index}" for index in range(5_000)]},
        "grid": {"min_cases": list(range(1, 101)), "max_depth": list(range(1, 101))},
    }
    longest = 0.0
    with ThreadPoolExecutor(1) as other_client:
        experiment = other_client.submit(service.submit, "experiments", **request)
        while not experiment.done():
            started = time.monotonic()
            service.submit(dataset_id=tennis)
            longest = max(longest, time.monotonic() - started)
            time.sleep(0.02)
    assert len(experiment.result()["run_ids"]) == 10_000
    return longest


def stored_option_bytes(url: str) -> int:
    columns = (Run.options, Run.shared_options, Experiment.options, Experiment.shared_values)
    database = Database(url)
    with database.read() as session:
        sizes = [session.scalar(select(func.sum(func.length(cast(column, Text))))) for column in columns]
    database.close()
    return sum(sizes)


def growth_after_cancels(service: Service, dataset_id: str) -> int:
    """Each build has a million rows, and its worker's memory is capped."""

    def resident_bytes() -> int:
        return psutil.Process(eventually(service.worker_pids)[0]).memory_info().rss

    idle = resident_bytes()
    for _ in range(8):
        run = service.submit(dataset_id=dataset_id)
        worker = psutil.Process(builder_of(service, run))
        worker.rlimit(resource.RLIMIT_DATA, (WORKER_CAP_BYTES, WORKER_CAP_BYTES))
        eventually(lambda run=run: service.get(f"/v1/runs/{run['id']}")["progress"] > 0)
        cancel(service, run)
        assert service.ended(run)["status"] == "cancelled"
        time.sleep(2)
    return (resident_bytes() - idle) >> 20


def large_runs_ahead(service: Service, dataset_id: str) -> int:
    large = [service.submit(dataset_id=dataset_id, validation=None)["id"] for _ in range(100)]
    tennis = service.upload(TENNIS)
    ended = len(service.get("/v1/runs", status="succeeded", limit=100)["items"])
    tiny = service.build(tennis)
    started = [entry["run_id"] for entry in service.logged("Run started")]
    return len(set(started[: started.index(tiny["id"])]).intersection(large)) - ended

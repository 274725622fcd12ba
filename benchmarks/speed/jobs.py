"""What the job layer costs: start-up, idling, the time around a build, throughput and scaling."""

import os
import time
from collections.abc import Iterator

import psutil
import psycopg

from tests.support.service import Service, eventually
from tests.support.tables import TENNIS, noisy_csv

from ..harness import DATABASES, percentile, print_table, seconds, serving

CORES = os.cpu_count() or 1


def start_seconds(service: Service) -> float:
    service.stop()
    return seconds(service.start)


def idle_percent(service: Service) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in service.processes())

    time.sleep(3)
    before = used()
    time.sleep(20)
    return (used() - before) / 20 * 100


def small_run_milliseconds(service: Service) -> float:
    dataset_id = service.upload(TENNIS)
    times = []
    for _ in range(41):
        time.sleep(0.05)
        times.append(seconds(lambda: service.build(dataset_id)))
    return 1000 * percentile(times, 50)


def large_run_overhead_milliseconds(service: Service) -> float:
    """All but the build itself: queueing, loading, writing the document, storing it and answering."""
    dataset_id = service.upload(noisy_csv(300_000, 10))
    overheads = []
    for _ in range(7):
        started = time.perf_counter()
        run = service.build(dataset_id, validation=None)
        overheads.append(time.perf_counter() - started - run["timing"]["build_seconds"])
    return 1000 * percentile(overheads, 50)


def busy_fetch_milliseconds(service: Service) -> float:
    path = f"/v1/trees/{service.build(service.upload(TENNIS))['tree_id']}"
    dataset_id = service.upload(noisy_csv(50_000))
    runs = [service.submit(dataset_id=dataset_id, validation={"repeats": 100}) for _ in range(CORES)]
    eventually(lambda: all(service.get(f"/v1/runs/{run['id']}")["progress"] for run in runs))
    times = [seconds(lambda: service.get(path)) for _ in range(2_000)]
    for run in runs:
        service.client.post(f"/v1/runs/{run['id']}/cancel").raise_for_status()
    return 1000 * percentile(times, 99)


def experiment_seconds(service: Service, table: bytes, runs: int, validation: dict | None) -> float:
    request = {
        "dataset_ids": [service.upload(table)],
        "criteria": ["gain_ratio"],
        "grid": {"min_cases": list(range(2, 2 + runs))},
        "validation": validation,
    }

    def perform() -> None:
        experiment = service.ended(service.submit("experiments", **request), "experiments")
        assert experiment["status"] == "succeeded", experiment

    return seconds(perform)


def jobs_a_second(service: Service) -> float:
    return 500 / experiment_seconds(service, TENNIS, runs=500, validation=None)


def postgres_milliseconds_a_job(service: Service) -> float:
    """The CPU time of PostgreSQL's own processes, which is what bounds the number of workers."""
    with psycopg.connect(service.environment["GAINTREE_DATABASE_URL"], autocommit=True) as connection:

        def used() -> dict[int, float]:
            pids = connection.execute("SELECT pid FROM pg_stat_activity").fetchall()
            return {pid: sum(psutil.Process(pid).cpu_times()[:2]) for (pid,) in pids}

        before = used()
        experiment_seconds(service, TENNIS, runs=500, validation=None)
        return sum(after - before.get(pid, 0) for pid, after in used().items()) / 500 * 1000


MEASURES = {
    "Start until ready, s": start_seconds,
    "Idle, % of one core": idle_percent,
    "14 rows with 10 folds, POST to answer, ms": small_run_milliseconds,
    "300,000 rows, time outside the build, ms": large_run_overhead_milliseconds,
    "Fetch while every worker is busy, 99th percentile, ms": busy_fetch_milliseconds,
    "Smallest jobs a second": jobs_a_second,
}


def costs() -> Iterator[list[object]]:
    for kind in DATABASES:
        with serving(kind) as service:
            for name, measure in MEASURES.items():
                yield [name, kind, measure(service)]
            if kind == "postgresql":
                yield ["Database CPU a job, ms", kind, postgres_milliseconds_a_job(service)]


def scaling() -> Iterator[list[object]]:
    """A CPU-bound experiment on single-threaded workers."""
    alone = 0.0
    for workers in (1, 2):
        with serving(DATABASES[-1], workers, build_threads=1) as service:
            taken = experiment_seconds(service, noisy_csv(30_000), runs=30, validation={"folds": 10})
        alone = alone or taken
        yield [DATABASES[-1], workers, taken, alone / taken]


if __name__ == "__main__":
    print_table(["Measure", "Database", "Result"], costs())
    print_table(["Database", "Workers", "Seconds", "Speed-up"], scaling())

"""Milliseconds for the 14-row tree from POST to answer, and for fetches while every worker is busy."""

import time
from collections.abc import Callable, Iterator

from tests.support.service import Service, eventually
from tests.support.tables import TENNIS, noisy_csv

from ..harness import DATABASES, percentile, print_table, seconds, serving


def milliseconds(action: Callable[[], object], times: int, pause: float) -> list[float]:
    """The median and the 99th percentile. The pause lets the service fall idle, as it is between users."""
    taken = []
    for _ in range(times):
        time.sleep(pause)
        taken.append(1000 * seconds(action))
    return [percentile(taken, 50), percentile(taken, 99)]


def occupy_every_worker(service: Service) -> Callable[[], bool]:
    def all_busy() -> bool:
        return len(service.get("/v1/runs", status="running")["items"]) == service.workers

    dataset_id = service.upload(noisy_csv(200_000))
    for _ in range(service.workers):
        service.submit(dataset_id=dataset_id, validation={"repeats": 1000})
    eventually(all_busy)
    return all_busy


def measure(database: str) -> Iterator[list[object]]:
    with serving(database) as service:
        tennis = service.upload(TENNIS)
        run = service.build(tennis)
        yield [database, "Run, validated", *milliseconds(lambda: service.build(tennis), 100, 0.05)]
        yield [
            database,
            "Run, alone",
            *milliseconds(lambda: service.build(tennis, validation=None), 100, 0.05),
        ]
        all_busy = occupy_every_worker(service)
        for kind, key in [("trees", run["tree_id"]), ("runs", run["id"])]:
            taken = milliseconds(lambda path=f"/v1/{kind}/{key}": service.get(path), 1000, 0.005)
            yield [database, f"GET /v1/{kind}/{{id}}, workers busy", *taken]
        assert all_busy()


def main() -> None:
    rows = (row for database in DATABASES for row in measure(database))
    print_table(["Database", "Request", "Median, ms", "99%, ms"], rows)


if __name__ == "__main__":
    main()

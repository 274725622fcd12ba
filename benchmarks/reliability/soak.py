"""32 clients upload, build, fetch and delete. Usage: python -m benchmarks.reliability.soak [SECONDS]"""

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.service import Service
from tests.support.tables import noisy_csv

from ..harness import DATABASES, print_table, serving

CLIENTS = 32
MOMENTS = 5


def work(url: str, seed: int, until: float) -> Counter[str]:
    seen: Counter[str] = Counter()
    hooks = {"response": [lambda answer: seen.update([f"{answer.status_code // 100}xx"])]}
    tables = [noisy_csv(rows, seed=seed) for rows in (20, 200, 2000)]
    with httpx.Client(base_url=f"{url}/v1", timeout=120, event_hooks=hooks, trust_env=False) as client:
        while time.monotonic() < until:
            seen["rounds"] += 1
            try:
                one_round(client, tables[seen["rounds"] % 3], abandon=seen["rounds"] % 5 == 0)
            except (KeyError, AssertionError, httpx.TransportError):
                seen["failed"] += 1
    return seen


def one_round(client: httpx.Client, table: bytes, abandon: bool) -> None:
    """An abandoned run is deleted while it is queued or running."""
    dataset_id = client.post("/datasets", content=table).json()["id"]
    wait = {} if abandon else {"Prefer": "wait=100"}
    run = client.post("/runs", json={"dataset_id": dataset_id}, headers=wait).json()
    if not abandon:
        assert client.get(f"/trees/{run['tree_id']}").json()["run_id"] == run["id"]
        assert client.post(f"/trees/{run['tree_id']}/predictions", content=table).is_success
    assert client.delete(f"/datasets/{dataset_id}?cascade=true").is_success


def megabytes(service: Service) -> int:
    """Pages that processes share are counted once."""
    return sum(process.memory_full_info().pss for process in service.processes()) >> 20


def soak(database: str, duration: float) -> list[object]:
    with serving(database) as service, ThreadPoolExecutor(CLIENTS) as pool:
        until = time.monotonic() + duration
        clients = [pool.submit(work, service.url, seed, until) for seed in range(CLIENTS)]
        memory = []
        for _ in range(MOMENTS):
            time.sleep(duration / MOMENTS)
            memory.append(megabytes(service))
        seen = sum((client.result() for client in clients), Counter[str]())
    counts = [seen[name] for name in ("rounds", "failed", "2xx", "4xx", "5xx")]
    return [database, *counts, ", ".join(map(str, memory))]


def main(duration: float = 300) -> None:
    header = ["Database", "Rounds", "Failed", "2xx", "4xx", "5xx", f"MB after each {duration / MOMENTS:g} s"]
    print_table(header, (soak(database, duration) for database in DATABASES))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))

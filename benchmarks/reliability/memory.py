"""Requests that could take gigabytes, against one web process with a small bound.

Usage: python -m benchmarks.reliability.memory [CASE ...]

The process runs under a limit of the operating system, past which its allocations fail. The benchmark
fails if the process grows past its bound, if it is replaced, or if it gives an error but a clear refusal.
"""

import io
import resource
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from itertools import tee

import httpx
import numpy as np
import polars as pl
import psutil

from gaintree.settings import Settings
from tests.support.service import Service
from tests.support.tables import TENNIS, noisy_csv

from ..harness import peak_memory, print_table, seconds, serving

BOUND = 1 << 30
WIDER_BOUND = 3 << 30
"""For the cases in which a single request needs about a gigabyte."""

FEW_THREADS = 40
"""Enough for the cases that do not bring hundreds of clients."""

Trial = Callable[[], list[int]]
"""Makes the requests, and gives the status of each. A case prepares a service, and returns its trial."""


def at_once(clients: int, request: Callable[[], httpx.Response]) -> list[int]:
    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(lambda _: request().status_code, range(clients)))


def many_classes(rows: int, **more: object) -> bytes:
    """Three numbers that say nothing of 1,000 classes."""
    random = np.random.default_rng(0)
    numbers = {name: random.normal(size=rows).round(4) for name in "abc"}
    labels = [f"c{label}" for label in random.integers(1000, size=rows)]
    return pl.DataFrame(numbers | more | {"y": labels}).write_csv().encode()


def unpruned_tree(service: Service, table: bytes) -> str:
    options = {"min_cases": 1, "pruning": "none", "threshold_penalty": False}
    run = service.build(service.upload(table), criterion="gini", options=options, validation=None)
    return f"/v1/trees/{run['tree_id']}"


def open_get(service: Service, path: str, more: str = "") -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", httpx.URL(service.url).port), timeout=120)
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n{more}\r\n".encode())
    return connection


def stall(service: Service, path: str, clients: int) -> list[int]:
    """Clients that read only their status, and then /healthz."""
    with ExitStack() as cleanup:
        readers = [cleanup.enter_context(open_get(service, path)) for _ in range(clients)]
        statuses = [int(reader.recv(12).split()[1]) for reader in readers]
        time.sleep(2)
        return [*statuses, service.client.get("/healthz", timeout=2).status_code]


def gain_tables(service: Service) -> Trial:
    """Four gain tables of 50,000 rows, an id column and 1,000 classes"""
    dataset_id = service.upload(many_classes(50_000, id=[f"id{row}" for row in range(50_000)]))
    return partial(at_once, 4, lambda: service.client.get(f"/v1/datasets/{dataset_id}/gains"))


def slow_downloads(service: Service) -> Trial:
    """30 stalled CSV downloads of a million rows"""
    return partial(stall, service, f"/v1/datasets/{service.upload(noisy_csv(1_000_000))}/rows.csv", 30)


def packed_uploads(service: Service) -> Trial:
    """Six tiny Parquet files of 20 million rows"""
    rows, file = 20_000_000, io.BytesIO()
    frame = pl.select(x=pl.repeat(1, rows, dtype=pl.Int8), y=pl.int_range(rows) < rows // 2)
    frame.write_parquet(file, row_group_size=rows)
    return partial(at_once, 6, lambda: service.client.post("/v1/datasets", content=file.getvalue()))


def explanations(service: Service) -> Trial:
    """`explain` on 500 null rows with 1,000 classes"""
    path, rows = f"{unpruned_tree(service, many_classes(3000))}/predictions", [dict.fromkeys("abc")] * 500

    def explain() -> list[int]:
        with service.client.stream("POST", path, params={"explain": True}, json={"rows": rows}) as answer:
            assert sum(map(len, answer.iter_raw())) > 100_000_000
        return [answer.status_code]

    return explain


def large_tree(service: Service) -> Trial:
    """20 one-row predictions, an explanation and a fetch, of a tree of 280 MB"""
    tree, rows = unpruned_tree(service, many_classes(70_000)), {"rows": [dict.fromkeys("abc", 0)]}

    def use() -> list[int]:
        statuses = at_once(20, lambda: service.client.post(f"{tree}/predictions", json=rows))
        explained = service.client.post(f"{tree}/predictions?explain=true", json=rows)
        return [*statuses, explained.status_code, service.client.get(tree).status_code]

    return use


def stalled_readers(service: Service) -> Trial:
    """600 stalled readers of a large tree, which is more than there are threads"""
    return partial(stall, service, unpruned_tree(service, many_classes(3000)), 600)


def vanishing_waiters(service: Service) -> Trial:
    """1,500 waiting clients hang up, and the next may wait"""
    run = service.submit(dataset_id=service.upload(TENNIS))
    path = f"/v1/runs/{run['id']}"

    def hang_up() -> list[int]:
        for _ in range(1500):
            open_get(service, path, "Prefer: wait=3600\r\n").close()
        time.sleep(2)
        answer = service.client.get(path, headers={"Prefer": "wait=1"})
        assert answer.elapsed.total_seconds() >= 1
        return [answer.status_code]

    return hang_up


def idle_connection(service: Service) -> Trial:
    """A connection is used again after 65 idle seconds, as by a load balancer"""
    connection = HTTPConnection("127.0.0.1", httpx.URL(service.url).port)

    def check_after(pause: float) -> int:
        time.sleep(pause)
        connection.request("GET", "/healthz")
        with connection.getresponse() as answer:
            answer.read()
            return answer.status

    return lambda: [check_after(0), check_after(65)]


CASES = [
    gain_tables,
    slow_downloads,
    packed_uploads,
    explanations,
    large_tree,
    stalled_readers,
    vanishing_waiters,
    idle_connection,
]


def cap(process: psutil.Process, bound: int, threads: int) -> None:
    """Linux counts the whole stack of each thread toward this limit, though few of its pages are used."""
    stack_bytes, _ = process.rlimit(resource.RLIMIT_STACK)
    limit = process.memory_info().data + bound + threads * max(stack_bytes, 2 << 20)
    process.rlimit(resource.RLIMIT_DATA, (limit, limit))


def measure(case: Callable[[Service], Trial]) -> list[object]:
    bound = WIDER_BOUND if case in (large_tree, packed_uploads) else BOUND
    workers = 0 if case is vanishing_waiters else 1
    with serving(workers=workers, web_processes=1, web_memory_bytes=bound) as service:
        web = psutil.Process(service.logged("request")[0]["pid"])
        idle, trial, statuses = web.memory_info().rss, case(service), Counter[int]()
        cap(web, bound, Settings.threads if case in (stalled_readers, vanishing_waiters) else FEW_THREADS)
        with peak_memory(service, web) as peak:
            elapsed = seconds(lambda: statuses.update(trial()))
        growth, has_survived = peak() - idle, web.is_running()
    has_passed = has_survived and growth <= bound and min(statuses) < 300 and set(statuses) <= {200, 201, 429}
    answers = ", ".join(f"{count} of {status}" for status, count in sorted(statuses.items()))
    return [case.__doc__, answers, elapsed, growth >> 20, bound >> 20, "passed" if has_passed else "FAILED"]


def main(*names: str) -> None:
    shown, rows = tee(measure(case) for case in CASES if not names or case.__name__ in names)
    print_table(["Case", "Answers", "Seconds", "Growth, MiB", "Bound, MiB", "Verdict"], shown)
    sys.exit(any(row[-1] != "passed" for row in rows))


if __name__ == "__main__":
    main(*sys.argv[1:])

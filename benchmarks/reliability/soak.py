"""32 mixed clients, some slow and some hanging up. Usage: python -m benchmarks.reliability.soak [SECONDS]

It fails on any 5xx, on an accepted request that starves, and if memory or open files end more than 10% above
or below their level after a fifth of the time, which is two minutes of the default ten.
"""

import io
import socket
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import psutil

from tests.support.service import Service
from tests.support.tables import noisy_csv

from ..harness import DATABASES, print_table, serving

STARVED_SECONDS = 100
TOLERANCE = 0.1
WAIT = {"Prefer": f"wait={STARVED_SECONDS}"}
SMALL_TABLES = [noisy_csv(rows) for rows in (20, 200, 2000)]
LARGE_TABLE = noisy_csv(100_000)


class Client:
    """Each public method is one round of a kind of client. `large` is a lasting run on the LARGE_TABLE."""

    def __init__(self, url: str, large: dict[str, str]) -> None:
        self.seen: Counter[str] = Counter()
        self.longest_round = (0.0, "")
        self.dataset, self.tree = f"/datasets/{large['dataset_id']}", f"/trees/{large['tree_id']}"
        self.http = httpx.Client(
            base_url=f"{url}/v1",
            timeout=STARVED_SECONDS + 10,
            event_hooks={"response": [self._check]},
            trust_env=False,
        )

    def _check(self, answer: httpx.Response) -> None:
        self.seen[f"{answer.status_code // 100}xx"] += 1
        answer.raise_for_status()

    def _upload(self, table: bytes) -> str:
        return self.http.post("/datasets", content=io.BytesIO(table)).json()["id"]

    def _delete(self, dataset_id: str) -> None:
        self.http.delete(f"/datasets/{dataset_id}?cascade=true")

    def build(self, round: int) -> None:
        dataset_id = self._upload(table := SMALL_TABLES[round % 3])
        run = self.http.post("/runs", json={"dataset_id": dataset_id}, headers=WAIT).json()
        assert run["status"] == "succeeded", f"a run is {run['status']}"
        assert self.http.get(f"/trees/{run['tree_id']}").json()["run_id"] == run["id"]
        self.http.post(f"/trees/{run['tree_id']}/predictions", content=table)
        self._delete(dataset_id)

    def experiment(self, _round: int) -> None:
        dataset_id = self._upload(SMALL_TABLES[1])
        body = {"dataset_ids": [dataset_id], "criteria": ["gini", "gain_ratio", "information_gain"]}
        status = self.http.post("/experiments", json=body, headers=WAIT).json()["status"]
        assert status == "succeeded", f"an experiment is {status}"
        self._delete(dataset_id)

    def build_large(self, _round: int) -> None:
        dataset_id = self._upload(LARGE_TABLE)
        body = {"dataset_id": dataset_id, "criterion": "gain_ratio", "validation": None}
        status = self.http.post("/runs", json=body, headers=WAIT).json()["status"]
        assert status == "succeeded", f"a large run is {status}"
        self._delete(dataset_id)

    def predict(self, round: int) -> None:
        row = {f"x{index}": round % 7 - 3 for index in range(8)}
        assert self.http.post(f"{self.tree}/predictions", json={"rows": [row]}).json()["predictions"]
        time.sleep(0.05)

    def analyse(self, round: int) -> None:
        paths = [f"{self.dataset}/gains", f"{self.dataset}/rows", f"{self.tree}/nodes/1/gains", self.tree]
        self.http.get(paths[round % len(paths)])
        time.sleep(0.5)

    def read_slowly(self, _round: int) -> None:
        lines = 0
        with self.http.stream("GET", f"{self.dataset}/rows.csv") as answer:
            for piece in answer.iter_bytes(64 << 10):
                lines += piece.count(b"\n")
                time.sleep(0.1)
        assert lines == LARGE_TABLE.count(b"\n"), "a download is cut short"

    def send_slowly(self, _round: int) -> None:
        def lines() -> Iterator[bytes]:
            for line in SMALL_TABLES[0].splitlines(keepends=True):
                time.sleep(0.2)
                yield line

        self._delete(self.http.post("/datasets", content=lines()).json()["id"])

    def leave_a_download(self, _round: int) -> None:
        with self.http.stream("POST", f"{self.tree}/predictions", content=io.BytesIO(LARGE_TABLE)):
            time.sleep(3)

    def leave_an_upload(self, _round: int) -> None:
        head = b"POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n"
        with socket.create_connection((self.http.base_url.host, self.http.base_url.port)) as connection:
            connection.sendall(head + LARGE_TABLE[:1_000_000])
            time.sleep(1)

    def leave_a_wait(self, _round: int) -> None:
        """The run is deleted while it is queued or running."""
        dataset_id = self._upload(SMALL_TABLES[2])
        with suppress(httpx.ReadTimeout):
            self.http.post("/runs", json={"dataset_id": dataset_id}, headers=WAIT, timeout=1)
        self._delete(dataset_id)


MIX = Counter(
    build=10,
    experiment=2,
    build_large=1,
    predict=4,
    analyse=2,
    read_slowly=4,
    send_slowly=3,
    leave_a_download=2,
    leave_an_upload=2,
    leave_a_wait=2,
)


def work(client: Client, kind: str, until: float) -> Client:
    with client.http:
        for round in count():
            if (started := time.monotonic()) > until:
                break
            client.seen["rounds"] += 1
            try:
                getattr(client, kind)(round)
            except (AssertionError, httpx.HTTPError, OSError) as error:
                client.seen["failed"] += 1
                print(f"{kind}: {error!r}", file=sys.stderr)
            client.longest_round = max(client.longest_round, (time.monotonic() - started, kind))
    return client


def levels(service: Service, until: float) -> tuple[float, float]:
    """Megabytes and open files: the median of a sample each second. Shared pages are counted once."""
    megabytes, files = [], []
    while not files or time.monotonic() < until:
        with suppress(psutil.NoSuchProcess):
            processes = service.processes()
            megabytes.append(sum(process.memory_full_info().pss for process in processes) / 2**20)
            files.append(sum(process.num_fds() for process in processes))
        time.sleep(1)
    return statistics.median(megabytes), statistics.median(files)


def soak(database: str, duration: float) -> list[object]:
    with serving(database) as service, ThreadPoolExecutor(MIX.total()) as pool:
        large = service.build(service.upload(LARGE_TABLE), validation=None)
        start = time.monotonic()
        working = [
            pool.submit(work, Client(service.url, large), kind, start + duration) for kind in MIX.elements()
        ]
        # Each level is that of the twentieth of the time that leads up to it.
        twentieths = [levels(service, start + duration * step / 20) for step in range(1, 21)]
        clients = [each.result() for each in working]
        faults = service.logged("error", level="error")
    seen = sum((client.seen for client in clients), Counter[str]())
    longest, slowest_kind = max(client.longest_round for client in clients)
    changes = list(zip(twentieths[3], twentieths[-1], strict=True))
    is_level = all(abs(last / early - 1) <= TOLERANCE for early, last in changes)
    has_passed = is_level and not (seen["failed"] or seen["5xx"] or faults) and longest < STARVED_SECONDS
    counts = [seen[name] for name in ("rounds", "failed", "2xx", "4xx", "5xx")]
    shown = [f"{early:,.0f}, then {last:,.0f}" for early, last in changes]
    verdict = "passed" if has_passed else "FAILED"
    return [database, *counts, len(faults), f"{longest:.0f} ({slowest_kind})", *shown, verdict]


def main(duration: float = 600) -> None:
    rows = [soak(database, duration) for database in DATABASES]
    counts = ["Rounds", "Failed", "2xx", "4xx", "5xx", "Logged errors"]
    print_table(["Database", *counts, "Longest round, s", "MB", "Open files", "Verdict"], rows)
    sys.exit(any(row[-1] != "passed" for row in rows))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))

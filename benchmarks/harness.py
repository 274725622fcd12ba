"""What the benchmarks share: a real service, clocks and a table printer."""

import os
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from tests.support.postgres import Postgres, find_programs
from tests.support.service import Service

EXAMPLES = Path(__file__).parent.parent / "examples"
DATABASES = ["sqlite", "postgresql"] if find_programs() else ["sqlite"]


def reference_data() -> Path:
    if not (folder := os.environ.get("GAINTREE_REFERENCE_DATA")):
        raise SystemExit("Set GAINTREE_REFERENCE_DATA to the folder of public tables.")
    return Path(folder)


@contextmanager
def new_database(kind: str) -> Iterator[str]:
    """The URL of an empty database of one of the `DATABASES`."""
    if kind == "postgresql":
        with Postgres() as server:
            yield server.new_database()
    else:
        with tempfile.TemporaryDirectory(prefix="gaintree-bench-") as folder:
            yield f"sqlite:///{folder}/gaintree.db"


@contextmanager
def serving(kind: str = "sqlite", workers: int = os.cpu_count() or 1, **settings: Any) -> Iterator[Service]:
    """`gaintree serve` on an empty database."""
    with new_database(kind) as url, Service(url, workers, **settings) as service:
        yield service


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_seconds(action: Callable[[], object], times: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(times))


def percentile(values: Iterable[float], percent: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


@contextmanager
def peak_memory(service: Service, *only: psutil.Process) -> Iterator[Callable[[], int]]:
    """Gives a function: the most bytes that any one of its processes, or of these, has held in the block."""
    peak, done = 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not done.wait(0.02):
            with suppress(psutil.NoSuchProcess):
                processes = only or service.processes()  # listing them often would take a tenth of a core
                for _ in range(25):
                    peak = max(peak, *(process.memory_info().rss for process in processes))
                    done.wait(0.02)

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield lambda: peak
    finally:
        done.set()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{value:,}" if type(value) is int else str(value)

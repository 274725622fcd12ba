"""Building a tree over HTTP, beside each peer's fit in memory, on tables of many shapes.

python -m benchmarks.building.builder [--seed N] [--classic] [SHAPE ...]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scipy.stats import gmean

from tests.support.service import Service

from ..harness import EXAMPLES, peak_memory, print_table, seconds, serving
from ..speed.upload import upload
from . import peers
from .shapes import MIDDLE, SHAPES

SEED = 2027
LARGE, HUGE = 100_000, 10_000_000


class Seconds(NamedTuple):
    upload: float
    run: float
    fetch: float
    auto: float


class Timing(NamedTuple):
    shape: str
    rows: int
    own: Seconds
    leaves: int
    peak_bytes: int
    peers: dict[str, peers.Fit | None]

    @property
    def ratios(self) -> list[float]:
        """How far ahead a run is, `auto`, and the whole way from the file; then the upload over pandas."""
        exact = [fit for name, fit in self.peers.items() if fit and name != "LightGBM"]
        fit, read, own = min(fit.seconds for fit in exact), exact[0].read_seconds, self.own
        return [
            fit / own.run,
            fit / own.auto,
            (read + fit) / (own.upload + own.run + own.fetch),
            own.upload / read,
        ]


def time_round(service: Service, path: Path, criterion: str) -> tuple[Seconds, int]:
    """Each run has an upload of its own, so that no worker has the table in memory."""
    started = time.perf_counter()
    dataset = upload(service.url, path)
    uploaded = time.perf_counter()
    run = service.build(dataset, criterion=criterion, validation=None)
    built = time.perf_counter()
    tree = service.client.get(f"/v1/trees/{run['tree_id']}")
    fetched, dataset = time.perf_counter(), upload(service.url, path)
    auto = seconds(lambda: service.build(dataset, criterion="auto", validation=None))
    leaves = tree.json()["summary"]["leaves"]
    return Seconds(uploaded - started, built - uploaded, fetched - built, auto), leaves


def time_service(path: Path, criterion: str, rounds: int) -> tuple[Seconds, int, int]:
    with serving() as service, peak_memory(service) as peak:
        for _ in range(10):  # a process's first requests also open connections and prepare statements
            service.build(upload(service.url, EXAMPLES / "tennis.csv"), validation=None)
        times, leaves = zip(*(time_round(service, path, criterion) for _ in range(rounds)), strict=True)
        return Seconds(*map(statistics.median, zip(*times, strict=True))), leaves[0], peak()


def time_shape(shape: str, seed: int, names: Sequence[str]) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        frame, path = SHAPES[shape](seed), Path(folder, "table.csv")
        frame.write_csv(path)
        rows, criterion = len(frame), "variance" if frame.dtypes[-1].is_float() else "gain_ratio"
        del frame
        ours = time_service(path, criterion, rounds=1 if rows >= HUGE else 5 if shape in MIDDLE else 3)
        fits = dict[str, peers.Fit | None]()
        for name in names:  # a peer is stopped once it cannot be the fastest
            best = min((fit.seconds for fit in fits.values() if fit), default=1800 if rows >= HUGE else 40)
            fits[name] = peers.fit(name, path, 6 + rows / 200_000 + 1.2 * best)
    return Timing(shape, rows, *ours, fits)


def describe(timing: Timing) -> list[Any]:
    def cell(seconds: float, leaves: int) -> str:
        return f"{seconds:.3g} ({leaves:,})"

    theirs = [cell(fit.seconds, fit.leaves) if fit else "Stopped" for fit in timing.peers.values()]
    ours, ratios = [cell(timing.own.run, timing.leaves), timing.own.auto], _times(timing.ratios)
    return [timing.shape, timing.rows, *ours, *theirs, *ratios, timing.peak_bytes // 10**6]


def _times(ratios: Sequence[float]) -> list[str]:
    return [f"{ratio:.1f}×" for ratio in ratios]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("shapes", nargs="*", default=[shape for shape in SHAPES if shape != "ten-million"])
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--classic", action="store_true", help="also time C5.0 and J48")
    asked, timings = parser.parse_args(arguments), []
    names = [*peers.EXACT, *(peers.classic() if asked.classic else []), "LightGBM"]

    def row(shape: str) -> list[Any]:
        timings.append(time_shape(shape, asked.seed, names))
        return describe(timings[-1])

    ratios = ["Run ahead", "auto ahead", "CSV to tree ahead", "Upload over pandas"]
    print_table(["Shape", "Rows", "Run", "auto", *names, *ratios, "Peak, MB"], map(row, asked.shapes))
    groups = {
        "Middle shapes": [each.ratios for each in timings if each.shape in MIDDLE],
        f"From {LARGE:,} rows": [each.ratios for each in timings if each.rows >= LARGE],
    }
    means = ([name, *_times(gmean(group))] for name, group in groups.items() if group)
    print_table(["Geometric mean", *ratios], means)


if __name__ == "__main__":
    main()

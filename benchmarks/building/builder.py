"""Building a tree over HTTP, beside each peer's fit in memory, on tables of many shapes.

python -m benchmarks.building.builder [--seed N] [SHAPE ...]
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from ..harness import EXAMPLES, peak_memory, print_table, serving
from ..speed.upload import upload
from . import peers
from .shapes import SHAPES

LARGE = 100_000


class Timing(NamedTuple):
    shape: str
    rows: int
    run_seconds: float
    build_seconds: float  # the builder's part of that
    whole_seconds: float  # upload, run and fetch
    leaves: int
    peak_bytes: int
    peers: dict[str, peers.Fit | None]

    @property
    def fastest(self) -> peers.Fit:
        return min(filter(None, self.peers.values()), key=lambda fit: fit.seconds)

    @property
    def ratios(self) -> tuple[float, float]:
        """Reading takes what it took pandas, whichever peer is fastest."""
        read_seconds = next(filter(None, self.peers.values())).read_seconds
        return self.fastest.seconds / self.run_seconds, (
            read_seconds + self.fastest.seconds
        ) / self.whole_seconds


def time_service(path: Path, criterion: str, rounds: int) -> tuple[float, float, float, int, int]:
    """Each round uploads afresh, so that no worker has the table in memory. The median round counts."""
    figures = []
    with serving() as service, peak_memory(service) as peak:
        for _ in range(10):  # a process's first requests also open connections and prepare statements
            service.build(upload(service.url, EXAMPLES / "tennis.csv"), validation=None)
        for _ in range(rounds):
            started = time.perf_counter()
            dataset = upload(service.url, path)
            uploaded = time.perf_counter()
            run = service.build(dataset, criterion=criterion, validation=None)
            built = time.perf_counter()
            tree = service.client.get(f"/v1/trees/{run['tree_id']}")
            figures.append((built - uploaded, run["timing"]["build_seconds"], time.perf_counter() - started))
        return *sorted(figures)[rounds // 2], tree.json()["summary"]["leaves"], peak()


def time_shape(shape: str, seed: int, names: list[str]) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        frame, path = SHAPES[shape](seed), Path(folder, "table.csv")
        frame.write_csv(path)
        rows, huge = len(frame), len(frame) > 1_000_000
        criterion = "variance" if frame.dtypes[-1].is_float() else "gain_ratio"
        del frame
        ours, fits = time_service(path, criterion, 1 if huge else 5), dict[str, peers.Fit | None]()
        # A peer is stopped once it cannot be the fastest. At ten million rows only YDF is worth the wait.
        # C5.0 and J48 build no regression trees.
        for name in names[:1] if huge else names[:2] if criterion == "variance" else names:
            best = min((fit.seconds for fit in fits.values() if fit), default=1800 if huge else 300)
            fits[name] = peers.fit(name, path, 8 + rows / 100_000 + 1.5 * best)
    return Timing(shape, rows, *ours, fits)


def describe(timing: Timing, names: list[str]) -> list[Any]:
    def cell(seconds: float, leaves: int) -> str:
        return f"{seconds:.3g} ({leaves:,})"

    theirs = [
        cell(fit.seconds, fit.leaves)
        if (fit := timing.peers.get(name))
        else "stopped"
        if name in timing.peers
        else ""
        for name in names
    ]
    ours = cell(timing.run_seconds, timing.leaves)
    ahead, whole_ahead = (f"{ratio:.1f}×" for ratio in timing.ratios)
    return [
        timing.shape,
        timing.rows,
        timing.build_seconds,
        ours,
        *theirs,
        ahead,
        timing.whole_seconds,
        whole_ahead,
        timing.peak_bytes // 10**6,
    ]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    parser.add_argument("--seed", type=int, default=2027)
    asked, names, timings = parser.parse_args(arguments), peers.installed(), []

    def row(shape: str) -> list[Any]:
        timings.append(time_shape(shape, asked.seed, names))
        return describe(timings[-1], names)

    header = [
        "Shape",
        "Rows",
        "Builder, s",
        "Run, s (leaves)",
        *names,
        "Ahead",
        "CSV to tree, s",
        "Ahead",
        "Peak, MB",
    ]
    print_table(header, map(row, asked.shapes))
    if large := [timing.ratios for timing in timings if timing.rows >= LARGE]:
        run, whole = map(geometric_mean, zip(*large, strict=True))
        print(f"\nFrom {LARGE:,} rows, geometric means: a run {run:.1f}×, CSV to tree {whole:.1f}×.")


if __name__ == "__main__":
    main()

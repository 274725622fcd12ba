"""Uploading a CSV over HTTP, beside pandas.read_csv on the same file, and adding 1% more rows as a version.

python -m benchmarks.speed.upload [--ten-million]
"""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas
import polars as pl

from ..harness import DATABASES, median_seconds, peak_memory, print_table, seconds, serving

RANDOM = np.random.default_rng()
WORDS = pl.Series([f"value {number}" for number in range(12)])

Cells = Callable[[int], object]

SHAPES: list[tuple[str, int, int, Cells]] = [
    ("normal, five decimals", 1_000_000, 20, lambda rows: RANDOM.normal(size=rows).round(5)),
    ("0 to 1,000, five decimals", 1_000_000, 20, lambda rows: RANDOM.uniform(0, 1000, rows).round(5)),
    ("categories", 1_000_000, 20, lambda rows: WORDS.gather(RANDOM.integers(len(WORDS), size=rows))),
    ("wide", 2_000, 2_000, lambda rows: RANDOM.normal(size=rows).round(5)),
    ("tiny", 14, 4, lambda rows: WORDS.gather(RANDOM.integers(3, size=rows))),
]


def write_table(path: Path, rows: int, columns: int, cells: Cells) -> None:
    table = {f"x{number}": cells(rows) for number in range(columns)}
    pl.DataFrame(table | {"y": WORDS.gather(RANDOM.integers(2, size=rows))}).write_csv(path)


def upload(url: str, path: Path, address: str = "/v1/datasets") -> str:
    """The new dataset's id. With sendfile, so that the client takes no core from the service."""
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("POST", address, headers={"Content-Length": str(path.stat().st_size)})
    with path.open("rb") as file:
        connection.sock.sendfile(file)
    answer = connection.getresponse()
    assert answer.status == 201, answer.read()
    with closing(connection):
        return json.load(answer)["id"]


def time_upload(url: str, path: Path, address: str = "/v1/datasets") -> float:
    os.sync()  # so that it does not wait for the disk to take in the table's file or the upload before
    time.sleep(path.stat().st_size / 2e8)
    return seconds(lambda: upload(url, path, address))


def measure(path: Path, name: str, rows: int, columns: int, cells: Cells) -> Iterator[list[object]]:
    write_table(path, rows, columns, cells)
    write_table(more := path.with_stem("more"), max(rows // 100, 1), columns, cells)
    times = 1 if rows > 1_000_000 else 5
    for database in DATABASES:
        with serving(database, workers=0) as service, peak_memory(service) as peak:
            peer = median_seconds(lambda: pandas.read_csv(path), times)
            ours = statistics.median(time_upload(service.url, path) for _ in range(times))
            megabytes = peak() // 10**6
            versions = f"/v1/datasets/{upload(service.url, path)}/versions"
            added = statistics.median(time_upload(service.url, more, versions) for _ in range(times))
            yield [name, f"{rows:,} × {columns:,}", database, ours, peer, ours / peer, megabytes, added]


def main() -> None:
    name, _, columns, cells = SHAPES[0]
    shapes = [SHAPES[0], (name, 10_000_000, columns, cells)] if "--ten-million" in sys.argv else SHAPES
    with tempfile.TemporaryDirectory() as folder:
        rows = (row for shape in shapes for row in measure(Path(folder, "table.csv"), *shape))
        print_table(
            ["Table", "Size", "Database", "Upload, s", "pandas, s", "Ratio", "Peak, MB", "1% more, s"], rows
        )


if __name__ == "__main__":
    main()

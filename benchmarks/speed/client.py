"""What the client adds to the raw HTTP calls that upload a frame, build a tree and predict into a frame."""

import io
import statistics
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import pandas as pd

from gaintree_client import Client
from tests.support.service import Service

from ..harness import print_table, seconds, serving
from .scoring import mixed

SIZES = [100_000, 1_000_000]
TIMES = 5
TIMED_IMPORT = "import time; t = time.perf_counter(); import gaintree_client; print(time.perf_counter() - t)"


def with_client(client: Client, frame: pd.DataFrame) -> None:
    client.build(client.upload(frame), "gain_ratio", validation=None).predict(frame)


def from_frame(service: Service, frame: pd.DataFrame) -> None:
    """As a caller with a frame would, with httpx and Parquet."""
    tree_id = service.build(service.upload(frame.to_parquet()), validation=None)["tree_id"]
    answer = service.client.post(
        f"/v1/trees/{tree_id}/predictions.csv", content=io.BytesIO(frame.to_parquet())
    )
    pd.read_csv(io.BytesIO(answer.raise_for_status().content))


def from_bytes(service: Service, body: bytes) -> None:
    """With the CSV made beforehand, and the answer left as text."""
    tree_id = service.build(service.upload(body), validation=None)["tree_id"]
    service.client.post(f"/v1/trees/{tree_id}/predictions.csv", content=io.BytesIO(body)).raise_for_status()


def rows(sizes: list[int]) -> Iterator[list[object]]:
    with serving() as service, Client(service.url) as client:
        for size in sizes:
            frame = pd.read_csv(io.BytesIO(body := mixed(size, seed=1)))
            ways = [
                partial(with_client, client, frame),
                partial(from_frame, service, frame),
                partial(from_bytes, service, body),
            ]
            # In turns, so that a busy moment hits all alike.
            rounds = [[seconds(way) for way in ways] for _ in range(TIMES)]
            own, raw, bare = map(statistics.median, zip(*rounds, strict=True))
            yield [size, own, raw, f"{own / raw - 1:+.0%}", bare, f"{own / bare - 1:+.0%}"]


def main() -> None:
    imports = [float(subprocess.check_output([sys.executable, "-c", TIMED_IMPORT])) for _ in range(TIMES)]
    print(f"import gaintree_client: {statistics.median(imports):.3f} s")
    header = [
        "Rows × 20",
        "Client, s",
        "httpx from a frame, s",
        "Added",
        "httpx from a ready CSV, s",
        "Added",
    ]
    print_table(header, rows([int(size) for size in sys.argv[1:]] or SIZES))


if __name__ == "__main__":
    main()

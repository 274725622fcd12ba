"""The example plug-in's build time beside the built-in criteria's."""

import os
import statistics
import tempfile
from collections.abc import Iterator

from tests.support.plugins import EXAMPLE, install
from tests.support.service import Service
from tests.support.tables import noisy_csv

from ..harness import print_table, reference_data, serving

BUILT_IN = ("gain_ratio", "gini")
ROUNDS = 7


def measure(service: Service, name: str, body: bytes) -> Iterator[list[object]]:
    dataset, criteria = service.upload(body), ("dkm", *BUILT_IN)
    rounds = [[service.build(dataset, criterion=c, validation=None) for c in criteria] for _ in range(ROUNDS)]
    times = [
        statistics.median(run["timing"]["build_seconds"] for run in runs)
        for runs in zip(*rounds, strict=True)
    ]
    for criterion, run, time in zip(criteria, rounds[0], times, strict=True):
        leaves = service.get(f"/v1/trees/{run['tree_id']}")["summary"]["leaves"]
        yield [name, criterion, leaves, 1000 * time, times[0] / time]


def main() -> None:
    tables = {name: (reference_data() / f"{name}.csv").read_bytes() for name in ("adult", "letter")}
    tables["200,000 × 8 numeric"] = noisy_csv(200_000)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PYTHONPATH"] = install(EXAMPLE, folder)
        with serving(workers=1) as service:
            rows = (row for name, body in tables.items() for row in measure(service, name, body))
            print_table(["Table", "Criterion", "Leaves", "Build, ms", "The plug-in's time over this"], rows)


if __name__ == "__main__":
    main()

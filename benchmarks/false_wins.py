"""How often a comparison names a winner between two settings that are equal by construction."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from gaintree.evaluate import METRICS
from tests.support.service import Service
from tests.support.tables import HALVES, mirrored_columns

from .experiments import compare
from .harness import print_table, serving

TABLES = 400
CASES = {
    "10 folds": (500, {}, {}),
    "10 × 10 folds": (200, {"repeats": 10}, {}),
    "Hold-out of 30 rows": (100, {"holdout": 0.3}, {}),
    "Hold-out of 900 rows": (3000, {"holdout": 0.3}, {}),
    "Hold-out of 1,500 rows, from 1,700": (1700, {"holdout": 0.88}, {}),
    "Hold-out of 18 groups": (600, {"holdout": 0.3, "group_by": "site"}, {}),
    "Hold-out of 300 rows, trees of depth 2": (1000, {"holdout": 0.3}, {"max_depth": 2}),
}
"""Each has the rows of a table, the validation and the options."""


def table(rows: int, seed: int, grouped: bool) -> bytes:
    """The ten rows of a group are noisy copies of one."""
    if not grouped:
        return pl.DataFrame(mirrored_columns(rows, seed)).write_csv().encode()
    site, random = np.arange(rows) // 10, np.random.default_rng([seed, 1])
    columns = {name: cells[site] for name, cells in mirrored_columns(rows // 10, seed).items()}
    copies = {
        name: (columns[name] + random.normal(0, 0.4, rows)).round(3) for half in HALVES for name in half
    }
    return pl.DataFrame({"site": site} | columns | copies).write_csv().encode()


def measure(service: Service) -> Iterator[list[object]]:
    for name, (rows, validation, options) in CASES.items():
        datasets = [service.upload(table(rows, seed, "group_by" in validation)) for seed in range(TABLES)]
        request = {"criteria": ["gain_ratio"], "grid": {"ignore": HALVES}, "options": options}
        path = compare(service, *datasets, validation=validation, **request)
        pairs = (service.get(path, metric=metric)["pairs"] for metric in METRICS)
        yield [
            name,
            *(f"{np.mean([pair['verdict'].endswith('_better') for pair in own]):.1%}" for own in pairs),
        ]


def main() -> None:
    with serving() as service:
        print_table([f"False wins in {TABLES} tables", *METRICS], measure(service))


if __name__ == "__main__":
    main()

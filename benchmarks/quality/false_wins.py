"""How often a comparison names a winner between two settings that are equal by construction."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gaintree.evaluate import Validation
from gaintree.evaluate.classification.metrics import CLASS_METRICS
from gaintree.table import Table
from tests.support.comparisons import has_winner, validate_halves
from tests.support.tables import HALVES, make_table, mirrored_columns

from ..harness import print_table

TABLES = 400
CASES: dict[str, tuple[int, dict[str, Any], dict[str, Any]]] = {
    "10 folds": (500, {}, {}),
    "10 × 10 folds": (200, {"repeats": 10}, {}),
    "Hold-out of 30 rows": (100, {"holdout": 0.3}, {}),
    "Hold-out of 900 rows": (3000, {"holdout": 0.3}, {}),
    "Hold-out of 1,500 rows, from 1,700": (1700, {"holdout": 0.88}, {}),
    "Hold-out of 18 groups": (600, {"holdout": 0.3, "group_by": "site"}, {}),
    "Hold-out of 300 rows, trees of depth 2": (1000, {"holdout": 0.3}, {"max_depth": 2}),
}
"""Each has the rows of a table, the validation and the options."""


def grouped_table(rows: int, seed: int) -> Table:
    """The ten rows of a group are noisy copies of one."""
    site, random = np.arange(rows) // 10, np.random.default_rng([seed, 1])
    columns = {name: cells[site] for name, cells in mirrored_columns(rows // 10, seed).items()}
    copies = {name: columns[name] + random.normal(0, 0.4, rows) for half in HALVES for name in half}
    return make_table({"site": site} | columns | copies)


def measure() -> Iterator[list[object]]:
    for name, (rows, settings, options) in CASES.items():
        validation = Validation(**settings)
        tables = (
            grouped_table(rows, seed) if validation.group_by else make_table(mirrored_columns(rows, seed))
            for seed in range(TABLES)
        )
        pairs = (validate_halves(table, validation, options) for table in tables)
        wins = [[has_winner(pair, metric) for metric in CLASS_METRICS] for pair in pairs]
        yield [name, *(f"{share:.1%}" for share in np.mean(wins, axis=0))]


def main() -> None:
    print_table([f"False wins in {TABLES} tables", *CLASS_METRICS], measure())


if __name__ == "__main__":
    main()

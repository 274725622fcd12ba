"""How often an evaluation names a winner between two trees that are equally good by construction."""

from collections.abc import Iterator

import numpy as np

from gaintree.table import Task
from tests.support.in_use import equal_trees, mirrored_table, names_a_winner

from ..harness import print_table

TABLES = 400
ROWS = (50, 500, 5_000)
METRICS: dict[Task, list[str]] = {
    "classification": ["accuracy", "roc_auc", "log_loss"],
    "regression": ["r2", "mae"],
}


def measure() -> Iterator[list[object]]:
    for task, metrics in METRICS.items():
        trees = equal_trees(task)
        for metric in metrics:
            wins = [
                [names_a_winner(trees, mirrored_table(rows, seed + 1, task), metric) for rows in ROWS]
                for seed in range(TABLES)
            ]
            yield [metric, *(f"{share:.1%}" for share in np.mean(wins, axis=0))]


def main() -> None:
    print_table([f"False wins in {TABLES} tables", *(f"{rows:,} rows" for rows in ROWS)], measure())


if __name__ == "__main__":
    main()

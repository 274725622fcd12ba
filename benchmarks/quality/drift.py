"""How often drift is flagged on fresh rows from the same source, and how often a changed column is named."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from gaintree.evaluate import measure_drift
from gaintree.tree import Tree
from tests.support.in_use import UNITS, changes_named, customer_tree, customers, is_flagged
from tests.support.tables import make_table

from ..harness import print_table

TRAINING_ROWS = (50, 300, 5_000, 20_000)
FRESH_ROWS = (200, 2_000, 200_000)
TRIALS, CHANGE_TRIALS = 100, 10
"""Each has a tree of its own, and draws its own fresh rows from a pool."""
POOL_ROWS = 1_000_000


def false_alarms() -> Iterator[list[object]]:
    pool, random = make_table(customers(POOL_ROWS, TRIALS)), np.random.default_rng(0)

    def trial(tree: Tree) -> list[bool]:
        samples = (random.choice(POOL_ROWS, rows, replace=False) for rows in FRESH_ROWS)
        return [is_flagged(measure_drift(tree, pool.cells(tree.inputs, rows))) for rows in samples]

    for rows in TRAINING_ROWS:
        flagged = [trial(customer_tree(rows, seed)) for seed in range(TRIALS)]
        yield [rows, *(f"{share:.0%}" for share in np.mean(flagged, axis=0))]


def detections() -> Iterator[list[object]]:
    for training_rows, rows in [(300, 200), (5_000, 200), (5_000, 2_000)]:
        named, blamed = defaultdict(list), []
        for seed in range(CHANGE_TRIALS):
            tree = customer_tree(training_rows, seed)
            for (name, factor), drifted in changes_named(tree, customers(rows, TRIALS + seed)):
                named[str(factor)].append(name in drifted)
                blamed.append(bool(set(drifted) - {name}))
        shares = [np.mean(each) for each in (*named.values(), blamed)]
        yield [training_rows, rows, *(f"{share:.0%}" for share in shares)]


def main() -> None:
    print_table(["Training rows", *(f"Flagged at {rows:,}" for rows in FRESH_ROWS)], false_alarms())
    changes = ["Blank", *(f"× {factor:,.4g}" for factor in UNITS)]
    print_table(["Training rows", "New rows", *changes, "Another named"], detections())


if __name__ == "__main__":
    main()

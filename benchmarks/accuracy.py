"""`auto` and the default beside C5.0 and J48, on the fixed folds of the 36 public tables."""

import csv
from statistics import fmean, geometric_mean

import numpy as np

from gaintree.learn import Learner
from gaintree.table import Table, read_table
from gaintree.tree import predict

from .harness import print_table, reference_data


def cross_validate(table: Table, criterion: str) -> tuple[float, float]:
    """The accuracy in percent and the mean leaves. The k-th row of each class is in fold k mod 10."""
    folds = np.empty(table.rows, int)
    for label in range(len(table.classes)):
        folds[table.labels == label] = np.arange(np.sum(table.labels == label)) % 10
    learner, right, leaves = Learner(table, criterion, {}), 0, []
    for fold in range(10):
        tree, test = learner.fit(np.flatnonzero(folds != fold), threads=2), np.flatnonzero(folds == fold)
        right += np.sum(predict(tree, table.cells(tree.inputs, test))[0] == table.labels[test])
        leaves.append(tree.leaves)
    return 100 * right / table.rows, fmean(leaves)


def measure(peers: dict[str, str]) -> list[tuple[float, float]]:
    with (reference_data() / f"{peers['dataset']}.csv").open("rb") as file:
        table = read_table(file).table
    theirs = [
        (100 * float(peers[f"{peer}_accuracy"]), float(peers[f"{peer}_leaves"])) for peer in ("c50", "j48")
    ]
    return [cross_validate(table, "auto"), cross_validate(table, "gain_ratio"), *theirs]


def summarise(name: str, results: list[list[tuple[float, float]]]) -> list[str]:
    by_builder = (zip(*figures, strict=True) for figures in zip(*results, strict=True))
    return [
        name,
        *(f"{fmean(accuracy):.2f}%, {geometric_mean(leaves):.1f}" for accuracy, leaves in by_builder),
    ]


def main() -> None:
    with (reference_data() / "peers.tsv").open() as file:
        results = {row["dataset"]: measure(row) for row in csv.DictReader(file, delimiter="\t")}
    kept_aside = sorted(results)[2::3]
    parts = {name: [name] for name in results} | {
        "The 24 that the design used": [name for name in results if name not in kept_aside],
        "The 12 kept aside": kept_aside,
        "All 36": list(results),
    }
    rows = (summarise(part, [results[name] for name in names]) for part, names in parts.items())
    print_table(["Accuracy, leaves", "auto", "Default", "C5.0", "J48"], rows)


if __name__ == "__main__":
    main()

"""`auto` beside C5.0 and J48, and beside scikit-learn at equal sizes, on ten folds of 36 public tables."""

import csv
from statistics import fmean, geometric_mean

from sklearn.tree import DecisionTreeClassifier

from gaintree.table import Table, read_table

from ..harness import print_table, reference_data
from .folds import Builder, Scores, cross_validate, gaintree, scikit_learn


def builders(table: Table) -> dict[str, Builder]:
    found = {criterion: gaintree(table, criterion) for criterion in ("auto", "gain_ratio")}
    for size in (8, 16):
        found[f"auto, max_leaves {size}"] = gaintree(table, "auto", max_leaves=size)
        peer = DecisionTreeClassifier(max_leaf_nodes=size, random_state=0)
        found[f"scikit-learn, max_leaf_nodes {size}"] = scikit_learn(table, peer)
    return found


def measure(recorded: dict[str, str]) -> dict[str, Scores]:
    """`recorded` has a table's name, and what C5.0 and J48 scored on the same folds."""
    with (reference_data() / f"{recorded['dataset']}.csv").open("rb") as file:
        table = read_table(file).table
    scores = {name: cross_validate(table, builder, 10) for name, builder in builders(table).items()}
    for name, peer in {"C5.0": "c50", "J48": "j48"}.items():
        accuracy, leaves = float(recorded[f"{peer}_accuracy"]), float(recorded[f"{peer}_leaves"])
        scores[name] = Scores(100 * accuracy, float("nan"), float("nan"), leaves)
    return scores


def summarise(name: str, scores: list[Scores]) -> list[object]:
    accuracy, log_loss, _, leaves = zip(*scores, strict=True)
    return [name, f"{fmean(accuracy):.2f}%", fmean(log_loss), geometric_mean(leaves)]


def main() -> None:
    with (reference_data() / "peers.tsv").open() as file:
        tables = [measure(row) for row in csv.DictReader(file, delimiter="\t")]
    rows = (summarise(name, [scores[name] for scores in tables]) for name in tables[0])
    print_table(["Builder", "Accuracy", "Log loss", "Leaves"], rows)


if __name__ == "__main__":
    main()

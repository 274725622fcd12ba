"""How often a comparison names a winner between two settings that are equal by construction."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.stats import ttest_rel

from tests.support.service import Service
from tests.support.tables import HALVES, mirrored_columns

from .experiments import compare
from .harness import print_table, serving

TABLES, ROWS = 500, 500


def measure(service: Service) -> Iterator[list[object]]:
    bodies = (pl.DataFrame(mirrored_columns(ROWS, seed)).write_csv().encode() for seed in range(TABLES))
    datasets = [service.upload(body) for body in bodies]
    for repeats in (1, 10):
        request = {"criteria": ["gain_ratio"], "grid": {"ignore": HALVES}, "validation": {"repeats": repeats}}
        pairs = service.get(compare(service, *datasets, **request))["pairs"]
        a, b = ([fold_accuracies(service, pair[side]) for pair in pairs] for side in "ab")
        wins = np.mean([pair["verdict"].endswith("_better") for pair in pairs])
        uncorrected = np.mean(ttest_rel(a, b, axis=1).pvalue < 0.05)
        yield [f"10 × {repeats}", f"{wins:.1%}", f"{uncorrected:.1%}"]


def fold_accuracies(service: Service, run_id: str) -> list[float]:
    return [fold["accuracy"] for fold in service.get(f"/v1/runs/{run_id}")["metrics"]["folds"]]


def main() -> None:
    with serving() as service:
        header = ["Folds × repeats", f"False wins in {TABLES} tables", "By an uncorrected t-test"]
        print_table(header, measure(service))


if __name__ == "__main__":
    main()

"""`fit` of the estimators beside scikit-learn's own, from the same pandas frame.

python -m benchmarks.building.estimators [ROWS]
"""

import sys
import time
from typing import Any

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from gaintree.sklearn import TreeClassifier, TreeRegressor

from ..harness import print_table
from .shapes import synthetic

SHAPES: dict[str, dict[str, Any]] = {
    "20 numeric": {"numeric": 20},
    "Mixed, 3% missing": {"numeric": 10, "categorical": 10, "missing": 0.03},
    "Regression, 20 numeric": {"numeric": 20, "classes": 0},
    "Regression, mixed": {"numeric": 10, "categorical": 10, "classes": 0},
}


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """Categories as numbers, which is the quickest form for scikit-learn."""
    texts = frame.select_dtypes(exclude="number")
    return frame.assign(**{name: pd.factorize(column)[0] for name, column in texts.items()})


def measure(name: str, rows: int) -> list[Any]:
    frame = synthetic(2028, rows, **SHAPES[name]).to_pandas()
    targets = frame.pop("y")
    ours, theirs = TreeClassifier("gain_ratio"), DecisionTreeClassifier(min_samples_leaf=2)
    if targets.dtype.kind == "f":
        ours, theirs = TreeRegressor("variance"), DecisionTreeRegressor(min_samples_leaf=2)
    ours.fit(frame[:1000], targets[:1000])  # loads the kernels
    started = time.perf_counter()
    ours.fit(frame, targets)
    between = time.perf_counter()
    theirs.fit(numbered(frame), targets)
    own, peer = between - started, time.perf_counter() - between
    return [name, rows, own, peer, f"{peer / own:.1f}×"]


if __name__ == "__main__":
    rows = int(sys.argv[1]) if sys.argv[1:] else 100_000
    print_table(
        ["Shape", "Rows", "Gaintree, s", "scikit-learn, s", "Ahead"], (measure(each, rows) for each in SHAPES)
    )

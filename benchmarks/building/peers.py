"""The other tree builders. Each runs in a process of its own, and prints its times and its tree's size."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import lightgbm
import numpy as np
import pandas as pd
import ydf
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..quality.probabilities import GRID

EXACT = ["YDF", "scikit-learn"]
WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))

_C50 = """
library(C50)
read <- system.time(table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = ""))
fit <- system.time(model <- C5.0(table[-ncol(table)], as.factor(table[[ncol(table)]])))
cat(read[["elapsed"]], fit[["elapsed"]], model$size)
"""


class Fit(NamedTuple):
    read_seconds: float
    seconds: float
    leaves: int


def classic() -> list[str]:
    """Those of C5.0 and J48 that are installed. They are exact too, but never the fastest."""
    has_c50 = shutil.which("Rscript") and subprocess.run(["Rscript", "-e", "library(C50)"]).returncode == 0
    return [*["C5.0"] * bool(has_c50), *["J48"] * bool(shutil.which("java") and WEKA.exists())]


def fit(peer: str, path: Path, limit: float) -> Fit | None:
    """None if the peer failed, or had not finished after `limit` seconds."""
    command: list[Any] = {
        "C5.0": ["Rscript", "-e", _C50, path],
        "J48": ["java", "-Xmx12g", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv"],
    }.get(peer, [sys.executable, "-m", __name__, peer, path])
    try:
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=limit).stdout
    except subprocess.SubprocessError:
        return None
    if peer != "J48":
        read_seconds, seconds, leaves = output.split()[-3:]
        return Fit(float(read_seconds), float(seconds), int(leaves))
    # Weka's own clock leaves out reading, and its count of leaves has the empty ones too.
    found = re.search(r"Leaves\s*:\s*(\d+).*build model: ([\d.]+)", output, re.DOTALL)
    return found and Fit(0.0, float(found[2]), int(found[1]))


def _best_of_a_few(action: Callable[[], Any]) -> tuple[float, Any]:
    """A quick action is repeated, so that a first call's set-up does not count against it."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1.5:
        started = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - started)
    return min(times), result


def _is_regression(frame: pd.DataFrame) -> bool:
    return frame.dtypes.iloc[-1].kind == "f"


def _ydf(frame: pd.DataFrame) -> tuple[float, int]:
    """The table is put in YDF's own form before the clock starts."""
    ydf.verbose(0)
    dataset = ydf.create_vertical_dataset(
        frame, include_all_columns=True, min_vocab_frequency=1, max_vocab_count=-1
    )
    learner = ydf.CartLearner(
        label=frame.columns[-1],
        task=ydf.Task.REGRESSION if _is_regression(frame) else ydf.Task.CLASSIFICATION,
        max_depth=-1,
        min_examples=2,
        validation_ratio=0.0,
        num_threads=os.cpu_count(),
    )
    seconds, model = _best_of_a_few(lambda: learner.train(dataset))
    return seconds, (model.num_nodes() + 1) // 2


def _numbered(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The cells and the targets. Categories are numbered, which is scikit-learn's quickest form."""
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].astype("category").cat.codes.where(frame[name].notna())
    return frame.iloc[:, :-1].to_numpy("float32"), frame.iloc[:, -1].to_numpy()


def _scikit_learn(frame: pd.DataFrame) -> tuple[float, int]:
    model = DecisionTreeRegressor() if _is_regression(frame) else DecisionTreeClassifier(criterion="entropy")
    model.set_params(min_samples_leaf=2, random_state=0)
    cells, labels = _numbered(frame)
    return _best_of_a_few(lambda: model.fit(cells, labels))[0], model.get_n_leaves()


def _grid_search(frame: pd.DataFrame) -> tuple[float, int]:
    """scikit-learn's tree, tuned on every core as in the benchmarks of quality."""
    tree, (cells, labels) = DecisionTreeClassifier(random_state=0), _numbered(frame)
    search = GridSearchCV(tree, GRID, scoring="neg_log_loss", cv=3, n_jobs=-1)
    with joblib.parallel_config("threading"):
        return _best_of_a_few(lambda: search.fit(cells, labels))[0], search.best_estimator_.get_n_leaves()


def _lightgbm(frame: pd.DataFrame) -> tuple[float, int]:
    """One tree, for the first class against the rest. The bins are made before the clock starts."""
    is_regression = _is_regression(frame)
    categorical = [index for index, dtype in enumerate(frame.dtypes[:-1]) if dtype.kind not in "if"]
    cells, labels = _numbered(frame)
    options = {"num_leaves": 1024, "min_data_in_leaf": 2, "verbose": -1}
    options["objective"] = "regression" if is_regression else "binary"
    targets = labels if is_regression else labels == labels.min()
    dataset = lightgbm.Dataset(cells, targets, categorical_feature=categorical, params=options).construct()
    seconds, model = _best_of_a_few(lambda: lightgbm.train(options, dataset, num_boost_round=1))
    return seconds, model.dump_model()["tree_info"][0]["num_leaves"]


if __name__ == "__main__":
    builders = {
        "YDF": _ydf,
        "scikit-learn": _scikit_learn,
        "grid search": _grid_search,
        "LightGBM": _lightgbm,
    }
    read_seconds, frame = _best_of_a_few(lambda: pd.read_csv(sys.argv[2]))
    print(read_seconds, *builders[sys.argv[1]](frame))

"""The other tree builders. Each runs in a process of its own and reports one fit on a table in memory."""

import io
import multiprocessing
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import ydf
from sklearn.tree import DecisionTreeClassifier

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


def _read(path: Path) -> tuple[pd.DataFrame, float]:
    text = io.BytesIO(path.read_bytes())
    started = time.perf_counter()
    return pd.read_csv(text), time.perf_counter() - started


def _best_of_a_few(fit: Callable[[], object]) -> float:
    """A quick fit is repeated, so that a first call's set-up does not count against it."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        started = time.perf_counter()
        fit()
        times.append(time.perf_counter() - started)
    return min(times)


def _ydf(path: Path) -> Fit:
    frame, read_seconds = _read(path)
    ydf.verbose(0)
    learner = ydf.CartLearner(
        label=frame.columns[-1],
        max_depth=-1,
        min_examples=2,
        validation_ratio=0.0,
        min_vocab_frequency=1,
        max_vocab_count=-1,
        num_threads=os.cpu_count(),
    )
    dataset, models = (
        ydf.create_vertical_dataset(
            frame, include_all_columns=True, min_vocab_frequency=1, max_vocab_count=-1
        ),
        [],
    )
    seconds = _best_of_a_few(lambda: models.append(learner.train(dataset)))
    return Fit(read_seconds, seconds, (models[0].num_nodes() + 1) // 2)


def _scikit_learn(path: Path) -> Fit:
    """Categories become ordered codes, the quickest form for it, before the clock starts."""
    frame, read_seconds = _read(path)
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = pd.Series(frame[name].astype("category").cat.codes).where(frame[name].notna())
    cells, labels = frame.iloc[:, :-1].to_numpy("float32"), frame.iloc[:, -1].to_numpy()
    model = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    return Fit(read_seconds, _best_of_a_few(lambda: model.fit(cells, labels)), int(model.get_n_leaves()))


def _apart(fit: Callable[[Path], Fit]) -> Callable[[Path], Fit]:
    def run(path: Path) -> Fit:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(fit, path).result()

    return run


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def c50(path: Path) -> Fit:
    read_seconds, seconds, leaves = _output("Rscript", "-e", _C50, path).split()[-3:]
    return Fit(float(read_seconds), float(seconds), int(leaves))


def _j48(path: Path) -> Fit:
    """By Weka's own clock, which leaves out reading. Its leaves include empty ones."""
    report = _output("java", "-Xmx12g", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv")
    seconds, leaves = (
        re.findall(pattern, report)[0] for pattern in (r"build model: ([\d.]+)", r"Leaves\s*:\s*(\d+)")
    )
    return Fit(float("nan"), float(seconds), int(leaves))


def installed() -> dict[str, Callable[[Path], Fit]]:
    peers = {"YDF": _apart(_ydf), "scikit-learn": _apart(_scikit_learn)}
    if shutil.which("Rscript") and "TRUE" in _output(
        "Rscript", "-e", "'C50' %in% rownames(installed.packages())"
    ):
        peers["C5.0"] = c50
    if shutil.which("java") and WEKA.exists():
        peers["J48"] = _j48
    return peers

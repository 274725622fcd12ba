"""The part of a run's metrics that a comparison on one of them needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...errors import Refusal
from ..metrics import METRICS, choose_metric
from .statistics import DECIMALS, pseudo_values

ROPE = 0.01
"""The default region of practical equivalence: one point, or for a relative metric 1% of the baseline."""


class Score(NamedTuple):
    """A run's figure, or its baseline's, and how that varies among the test rows. NaN is undefined."""

    figure: float
    by_fold: np.ndarray  # (folds,)
    by_part: np.ndarray | None  # (parts,) the jackknife's pseudo-values, unless the run was stored without


@dataclass(frozen=True)
class FoldScores:
    run: Score
    baseline: Score
    leaves: float
    depth: float
    overlap: float  # test rows over training rows
    rows: int  # that were tested, at most
    row_effect: float  # about how far one of them can move the figure
    folds_fingerprint: str
    trees_fingerprint: str
    classes: Sequence[str] = ()

    @classmethod
    def of(cls, metrics: Mapping[str, Any], metric: str | None) -> "FoldScores | None":
        metric = metric or choose_metric(None, "classification" if "classes" in metrics else "regression")
        if metrics.get(metric) is None or metrics["baseline"][metric] is None:
            return None
        folds, baseline = metrics["folds"], metrics["baseline"][metric]
        own_parts = baseline_parts = None
        if jackknife := metrics.get("jackknife"):
            own_parts = pseudo_values(np.array(jackknife[metric], float))
            baseline_parts = pseudo_values(np.array(jackknife["baseline"][metric], float))
        tested = sum(fold["test_rows"] for fold in folds)
        rows = min(tested, folds[-1]["test_rows"] + folds[-1]["train_rows"])
        return cls(
            Score(metrics[metric], np.array([fold[metric] for fold in folds], float), own_parts),
            Score(baseline, np.full(len(folds), baseline), baseline_parts),
            metrics["leaves"],
            metrics["depth"],
            tested / sum(fold["train_rows"] for fold in folds),
            rows,
            _row_scale(metrics, metric) / rows,
            metrics["folds_fingerprint"],
            _fingerprint(metrics),
            metrics.get("classes", ()),
        )

    @property
    def folds(self) -> int:
        return len(self.run.by_fold)


def check_rope(rope: float | None, metric: str) -> None:
    if rope is not None and rope >= 1 and METRICS[metric].highest == 1:
        message = f"For {metric}, rope must be from 0 to below 1; one point is 0.01."
        raise Refusal("invalid_value", message, option="rope")


def choose_rope(given: float | None, metric: str, baseline: float) -> float:
    if given is not None:
        return given
    return float(f"{ROPE * baseline:.2g}") if METRICS[metric].is_relative else ROPE


def _fingerprint(metrics: Mapping[str, Any]) -> str:
    """Trees with the same tests and classes still differ if their probabilities do."""
    figures = (f"{metrics.get(name) or 0:.{DECIMALS}f}" for name in ("accuracy", "log_loss", "r2"))
    return " ".join([metrics["trees_fingerprint"], *figures])


def _row_scale(metrics: Mapping[str, Any], metric: str) -> float:
    """About how much one row's part in the figure can be."""
    if METRICS[metric].has_unit:
        return metrics[metric]
    return _rarity(metrics["by_class"]) if METRICS[metric].by_class else 1


def _rarity(by_class: Mapping[str, Mapping[str, float]]) -> float:
    """How many times smaller the rarest tested class is than the average one."""
    supports = [figures["support"] for figures in by_class.values() if figures["support"]]
    return sum(supports) / len(supports) / min(supports)

"""ROC, precision-recall, lift and calibration curves, of each class against the rest.

Held-out rows are counted in fixed bins of probability. The counts of folds then simply add up, their size
does not depend on the rows, and each point is exact at its threshold, which is a round number.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...errors import Refusal
from ...prose import join_words
from ...table import respell
from ...table.cells import clean
from ...tree import Tree
from ..figures import divide, json_figures
from .scoring import own_probabilities, probability_blocks

Document = dict[str, Any]

MAX_POINTS, MIN_POINTS = 200, 20
POINTS_IN_ALL = 4_000
"""Many classes share these, down to MIN_POINTS each."""
CALIBRATION_POINTS = 10
_FEW_CLASSES = 50


def count_in_bins(tree: Tree, cells: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(3, classes, bins): the weight of the rows, of those that have the class, and of their probability."""
    classes = len(tree.classes)
    edges = _bin_edges(classes)

    def count(label: np.ndarray, probability: np.ndarray, weight: np.ndarray) -> np.ndarray:
        place = label * len(edges) + edges.searchsorted(probability, "right") - 1
        return np.bincount(place.ravel(), weight.ravel(), classes * len(edges))

    counts, known = np.zeros((3, classes * len(edges))), truth < classes
    counts[1] = count(truth[known], own_probabilities(tree, cells, truth)[known], weights[known])
    for block, probabilities in probability_blocks(tree, cells):
        cell_weights = np.broadcast_to(weights[block, None], probabilities.shape)
        counts[0] += count(np.arange(classes), probabilities, cell_weights)
        counts[2] += count(np.arange(classes), probabilities, cell_weights * probabilities)
    return counts.reshape(3, classes, -1)


@cache
def _bin_edges(classes: int) -> np.ndarray:
    """Each bin's lowest probability. Bins narrow toward 0 and 1, where a rare class's probabilities lie."""
    per_decade = 100 if classes <= _FEW_CLASSES else 10
    low = np.concatenate([np.arange(per_decade) / per_decade / 10**power for power in (1, 2, 3, 4)])
    even = np.linspace(0, 1, 10 * per_decade + 1)
    return np.unique(np.concatenate([low, even, 1 - low]).round(9))


class ClassCurves:
    """Adds up the folds' `count_in_bins`, and writes what a run stores of them."""

    def __init__(self, classes: Sequence[str], default: int | None) -> None:
        self.classes, self.default = classes, default
        self.counts: np.ndarray | None = None

    def add(self, counts: np.ndarray) -> None:
        self.counts = counts if self.counts is None else self.counts + counts

    def write(self) -> Document | None:
        if self.counts is None:
            return None
        edges = _bin_edges(len(self.classes))
        points = min(max(POINTS_IN_ALL // len(self.classes), MIN_POINTS), MAX_POINTS)
        by_class = [_condense(edges, counts, points) for counts in self.counts.swapaxes(0, 1)]
        return {
            "default": None if self.default is None else self.classes[self.default],
            "classes": dict(zip(self.classes, by_class, strict=True)),
        }


def _condense(edges: np.ndarray, counts: np.ndarray, points: int) -> Document:
    """One class's running totals from the highest threshold down, and its groups for calibration."""
    filled = np.flatnonzero(counts[0])[::-1]
    totals = counts[:, filled].cumsum(axis=1)
    if not len(filled):
        return {"thresholds": [], "rows": [], "positives": [], "calibration": []}
    # Even steps in both totals keep detail where a rare class's rows are, as well as where most rows are.
    progress = totals[0] / totals[0, -1] + totals[1] / (totals[1, -1] or 1)
    kept = _spread(progress, points) if len(filled) > points else slice(None)
    groups = np.diff(totals[:, _spread(progress, CALIBRATION_POINTS)], prepend=0)
    return {
        "thresholds": edges[filled][kept].tolist(),
        "rows": totals[0, kept].tolist(),
        "positives": totals[1, kept].tolist(),
        "calibration": groups.T[groups[0] > 0][::-1].tolist(),
    }


def _spread(progress: np.ndarray, count: int) -> np.ndarray:
    """At most `count` positions, the last among them, at about even steps of an ascending figure."""
    return np.unique(progress.searchsorted(np.linspace(0, progress[-1], count + 1)[1:]))


def draw_class_curves(stored: Mapping[str, Any], name: str | None) -> Document:
    """The curves of one class, from what `ClassCurves` wrote."""
    name = stored["default"] if name is None else respell([clean(name)], list(stored["classes"]))[0]
    if name not in stored["classes"]:
        raise _refuse_class(name, list(stored["classes"]))
    counts = stored["classes"][name]
    rows, hits = np.array(counts["rows"]), np.array(counts["positives"])
    total, positives = rows.max(initial=0), hits.max(initial=0)
    recall, precision = divide(hits, positives), divide(hits, rows)
    false_positive_rate = divide(rows - hits, total - positives)

    def points(**figures: np.ndarray) -> list[Document]:
        columns = {"threshold": counts["thresholds"]} | {key: json_figures(figures[key]) for key in figures}
        return [dict(zip(columns, point, strict=True)) for point in zip(*columns.values(), strict=True)]

    origin = {"threshold": None, "false_positive_rate": 0.0, "true_positive_rate": 0.0}
    return {
        "class": name,
        "rows": float(total),
        "positives": float(positives),
        "roc": [origin, *points(false_positive_rate=false_positive_rate, true_positive_rate=recall)],
        "precision_recall": points(recall=recall, precision=precision),
        "lift": points(share=divide(rows, total), recall=recall, lift=divide(precision * total, positives)),
        "calibration": [
            {"predicted": expected / weight, "observed": observed / weight, "rows": weight}
            for weight, observed, expected in counts["calibration"]
        ],
    }


def _refuse_class(name: str | None, classes: Sequence[str]) -> Refusal:
    advice = f"Set class to one of {join_words(map(repr, classes))}."
    if name is None:
        message = f"Curves are of one class against the rest, and only two classes have a default. {advice}"
        return Refusal("class_needed", message, option="class")
    return Refusal("unknown_class", f"The tree has no class {name!r}. {advice}", option="class")

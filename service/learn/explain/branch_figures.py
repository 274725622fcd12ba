"""What a gain table says of a split's branches. In gain tables, classification and regression part here."""

from typing import Any

import numpy as np

from ...table import Table
from ...tree import entropy, informative_value
from ..data.samples import Samples
from ..scoring.criterion import RegressionSplit, Split
from ..target.moments import variance_of


class ClassFigures:
    """For the samples at one node. `classes` is the number of classes in the tree's training rows."""

    def __init__(self, table: Table, samples: Samples, classes: int) -> None:
        self.table, self.samples, self.classes = table, samples, classes
        self.labels, self.totals = samples.labels, samples.totals()
        """The totals are the node's, as the builder keeps them."""

    def split(self, keys: np.ndarray, branches: int) -> Split:
        """`keys` has each sample's branch, or `branches` if its value is missing."""
        width = len(self.totals)
        counts = np.bincount(keys * width + self.labels, self.samples.weights, (branches + 1) * width)
        return class_split(counts.reshape(-1, width)[:-1], self.totals, self.classes)

    def of_node(self) -> dict[str, Any]:
        bits = float(entropy(self.totals))
        return {
            "classes": self.table.classes,
            "counts": plain(self.totals),
            "entropy": bits,
            "informative_value": float(informative_value(bits, self.classes)),
        }

    def of_split(self, split: Split) -> dict[str, Any]:
        conditional = max(split.entropy - split.gain, 0.0)
        value = float(informative_value(conditional, self.classes))
        return {"conditional_entropy": conditional, "informative_value": value}

    def branch_weights(self, split: Split) -> np.ndarray:
        return split.counts.sum(axis=1)

    def keeping(self, split: Split, shown: np.ndarray) -> Split:
        """The split with the counts of only these branches. Its other figures still cover them all."""
        return split._replace(counts=split.counts[shown])

    def of_branches(self, split: Split, shares: np.ndarray) -> dict[str, list[Any]]:
        entropies = entropy(split.counts)
        return {
            "counts": plain(split.counts),
            "entropy": entropies.tolist(),
            "informative_value": informative_value(entropies, self.classes).tolist(),
            "weighted_entropy": (shares * entropies).tolist(),
        }


class QuantityFigures:
    """Has the methods of ClassFigures."""

    def __init__(self, table: Table, samples: Samples) -> None:
        targets = table.quantities[samples.rows]
        self.mean = float(targets[0] + np.average(targets - targets[0], weights=samples.weights))
        self.powers = [samples.weights * (targets - self.mean) ** power for power in range(3)]
        self.totals = np.array([*(each.sum() for each in self.powers), self.mean])

    def split(self, keys: np.ndarray, branches: int) -> RegressionSplit:
        moments = np.column_stack([np.bincount(keys, each, branches + 1) for each in self.powers])
        return regression_split(moments[:-1], self.totals[:3])

    def of_node(self) -> dict[str, Any]:
        variance = float(variance_of(self.totals[:3]))
        return {"mean": self.mean, "variance": variance, "deviation": variance**0.5}

    def of_split(self, split: RegressionSplit) -> dict[str, Any]:
        return {
            "conditional_variance": max(split.variance - split.gain, 0.0),
            "explained_share": min(split.gain / (split.variance or 1), 1.0),
        }

    def branch_weights(self, split: RegressionSplit) -> np.ndarray:
        return split.moments[:, 0]

    def keeping(self, split: RegressionSplit, shown: np.ndarray) -> RegressionSplit:
        return split._replace(moments=split.moments[shown])

    def of_branches(self, split: RegressionSplit, shares: np.ndarray) -> dict[str, list[Any]]:
        moments = split.moments
        variances = variance_of(moments)
        return {
            "weight": plain(moments[:, 0]),
            "mean": (self.mean + moments[:, 1] / moments[:, 0]).tolist(),
            "variance": variances.tolist(),
            "deviation": np.sqrt(variances).tolist(),
            "weighted_variance": (shares * variances).tolist(),
        }


def figures_of(table: Table, samples: Samples, classes: int) -> Any:
    return ClassFigures(table, samples, classes) if table.classes else QuantityFigures(table, samples)


def class_split(counts: np.ndarray, totals: np.ndarray, classes: int) -> Split:
    held = counts.any(axis=1)
    counts = np.ascontiguousarray(counts if held.all() else counts[held])  # a copy may be large
    weight, branches = float(totals.sum()), counts.sum(axis=1)
    gain = float(branches.sum() * entropy(counts.sum(axis=0)) - branches @ entropy(counts)) / weight
    information = _split_information(branches, weight)
    return Split(
        counts, weight, float(entropy(totals)), gain if gain > 1e-12 else 0.0, 0.0, information, classes
    )


def regression_split(moments: np.ndarray, totals: np.ndarray) -> RegressionSplit:
    moments = moments[moments[:, 0] > 0]
    weight, variance, branches = float(totals[0]), float(variance_of(totals)), moments[:, 0]
    known_mean = moments[:, 1].sum() / (branches.sum() or 1)
    gain = float(branches @ (moments[:, 1] / branches - known_mean) ** 2) / weight
    gain = gain if gain > 1e-12 * variance else 0.0
    return RegressionSplit(moments, weight, variance, gain, 0.0, _split_information(branches, weight))


def _split_information(branches: np.ndarray, weight: float) -> float:
    return float(entropy(np.append(branches, weight - branches.sum())))


def plain(weights: np.ndarray) -> Any:
    """Weights for JSON: whole ones as integers."""
    return (weights.astype(np.int64) if (weights % 1 == 0).all() else weights).tolist()

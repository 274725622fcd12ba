"""A finished tree's loss at each node. In pruning and in `auto`, classification and regression part here.

A loss is linear in a few figures of the rows: for classes the weight of each, and for a quantity the weighted
sums of its powers 0, 1 and 2. So the loss of some rows at a node is their figures times the node's `rates`.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import chdtri

from ...table import Table
from ...tree import (
    LEAF,
    Estimates,
    Tree,
    choose_classes,
    cost_matrix,
    count_ends,
    entropy,
    predict,
    predict_values,
)
from ..data.samples import Samples
from ..regression.estimates import sum_moments
from .shrinkage import shrunk_probabilities, shrunk_values


def score_name(classes: int) -> str:
    """Log loss best tells two classes apart. With more, it would spend leaves on ruling out unlikely ones."""
    return "squared_error" if not classes else "log_loss" if classes <= 2 else "brier"


def nats_per_loss(classes: int) -> float:
    """Penalties and prices are in nats, and one point of the Brier score is worth about two."""
    return 1.0 if score_name(classes) == "log_loss" else 2.0


def saved_by_splits(tree: Tree, losses: np.ndarray) -> np.ndarray:
    """By node: its loss as a leaf, less that of its children as leaves."""
    return losses - np.bincount(tree.parents[1:], losses[1:], len(tree))


class ClassLoss:
    def __init__(self, tree: Tree, class_weights: np.ndarray | None) -> None:
        self.tree, self.class_weights = tree, class_weights
        self.figures = tree.nodes.counts if class_weights is None else tree.nodes.counts * class_weights
        """Of the training rows at each node."""
        self.nats = nats_per_loss(len(tree.classes))

    def weighted_tree(self) -> Tree:
        return replace(self.tree, nodes=self.tree.nodes._replace(counts=self.figures))

    def shrunk_tree(self, strength: float) -> Tree:
        if not strength and self.class_weights is None:
            return self.tree
        probabilities = shrunk_probabilities(self.tree, strength, self.class_weights)
        return replace(self.tree, adjusted_probabilities=probabilities)

    def error_shares(self) -> np.ndarray:
        """Each node's training errors as a leaf, as a share of all the rows."""
        return (self.figures.sum(axis=1) - self.figures.max(axis=1)) / self.figures[0].sum()

    def penalties(self) -> np.ndarray:
        """In nats: what the builder took off each split's gain."""
        weights = self.figures.sum(axis=1)
        bits = saved_by_splits(self.tree, weights * entropy(self.figures)) - weights * self.tree.nodes.gain
        return np.where(self.tree.nodes.attribute == LEAF, 0, np.maximum(bits, 0) * math.log(2))

    def rates(self, strength: float) -> tuple[np.ndarray, np.ndarray]:
        """Of the proper score, and of the cost."""
        probabilities = shrunk_probabilities(self.tree, strength, self.class_weights)
        costs = cost_matrix(self.tree.options.get("costs"), self.tree.classes)
        cost_rates = costs.T[choose_classes(probabilities, self.tree.costs)]
        if score_name(len(self.tree.classes)) == "log_loss":
            return -np.log(np.maximum(probabilities, 1e-15)), cost_rates
        return (probabilities**2).sum(axis=1, keepdims=True) - 2 * probabilities + 1, cost_rates

    def held_out(self, table: Table, test: Samples) -> np.ndarray:
        """(2, nodes, figures) of the test rows that end at each node, and that reach it."""
        return count_ends(self.tree, table.cells(self.tree.inputs, test.rows), test.labels, test.weighted())

    def row_errors(self, table: Table, rows: np.ndarray) -> np.ndarray:
        """In the unit of `error_shares`."""
        return predict(self.tree, table.cells(self.tree.inputs, rows))[0] != table.labels[rows]


class SquaredLoss:
    """Has the methods of ClassLoss. Distances are from the root's mean."""

    def __init__(self, tree: Tree, estimates: Estimates) -> None:
        self.tree, self.estimates = tree, estimates
        self.errors, distances = tree.weights * tree.impurities, estimates.mean - estimates.mean[0]
        sums = tree.weights * distances
        self.figures = np.column_stack([tree.weights, sums, self.errors + sums * distances])
        noise = max(self.errors[tree.nodes.attribute == LEAF].sum(), 1e-9 * self.errors[0]) / tree.weights[0]
        self.nats = 0.5 / (noise or 1)

    def weighted_tree(self) -> Tree:
        return self.tree

    def shrunk_tree(self, strength: float) -> Tree:
        value = shrunk_values(self.tree, self.estimates.mean, strength)
        return replace(self.tree, estimates=self.estimates._replace(value=value, lower=value, upper=value))

    def error_shares(self) -> np.ndarray:
        return self.errors / (self.errors[0] or 1)

    def pessimistic_errors(self, confidence: float) -> np.ndarray:
        """The upper confidence limit of each node's squared error on as many new rows, if it were a leaf.

        A node borrows one row's worth of its parent's variance, so that even a single row has a limit.
        """
        weights, parents = self.tree.weights, self.tree.parents.clip(0)
        sizes, size_of = np.unique(np.maximum(weights, 1), return_inverse=True)
        variances = (self.errors + self.tree.impurities[parents]) / chdtri(sizes, 1 - confidence)[size_of]
        return variances * weights * (1 + 1 / sizes[size_of])

    def penalties(self) -> np.ndarray:
        penalties = saved_by_splits(self.tree, self.errors) - self.tree.weights * self.tree.nodes.gain
        return np.where(self.tree.nodes.attribute == LEAF, 0, np.maximum(penalties, 0) * self.nats)

    def rates(self, strength: float) -> tuple[np.ndarray, np.ndarray]:
        distances = shrunk_values(self.tree, self.estimates.mean - self.estimates.mean[0], strength)
        rates = np.column_stack([distances**2, -2 * distances, np.ones(len(distances))])
        return rates, rates

    def held_out(self, table: Table, test: Samples) -> np.ndarray:
        return sum_moments(self.tree, table, test, self.estimates.mean[0])

    def row_errors(self, table: Table, rows: np.ndarray) -> np.ndarray:
        values = predict_values(self.tree, table.cells(self.tree.inputs, rows))[0]
        return (values - table.quantities[rows]) ** 2 / (self.tree.impurities[0] or 1)


Loss = ClassLoss | SquaredLoss


def loss_of(tree: Tree, class_weights: np.ndarray | None) -> Loss:
    return SquaredLoss(tree, tree.estimates) if tree.estimates else ClassLoss(tree, class_weights)

"""The mean and deviation of the rows at each node."""

from dataclasses import replace

import numpy as np

from ...table import Table
from ...tree import Estimates, Tree, count_ends
from ..data.samples import Samples
from ..target.moments import WEIGHT, mean_and_deviation


def with_estimates(tree: Tree) -> Tree:
    """For a tree as the builder leaves it, with moments in the place of counts."""
    mean, deviation = mean_and_deviation(tree.nodes.counts)
    nodes = tree.nodes._replace(counts=tree.nodes.counts[:, [WEIGHT]].copy())
    return replace(tree, nodes=nodes, estimates=Estimates(mean, deviation, mean, mean, mean))


def sum_moments(tree: Tree, table: Table, samples: Samples, origin: float) -> np.ndarray:
    """(2, nodes, 3): the moments about `origin` of the samples that end at each node, and that reach it."""
    cells, distances = table.cells(tree.inputs, samples.rows), table.quantities[samples.rows] - origin
    sums = [count_ends(tree, cells, samples.labels, samples.weights * distances**power) for power in range(3)]
    return np.concatenate(sums, axis=2)


def with_real_targets(tree: Tree, table: Table, samples: Samples) -> Tree:
    """Undo what smoothing and shrinkage should not show.

    Either can take a value past every target, such as below 0 for a count. And a tree of smoothed targets
    should tell the mean and deviation of the real ones.
    """
    assert tree.estimates
    mean, deviation, value, *_ = tree.estimates
    if tree.options["smoothing"]:
        moments = sum_moments(tree, table, samples, origin=mean[0])[1]
        mean, deviation = mean_and_deviation(np.column_stack([moments, np.full(len(tree), mean[0])]))
    targets = table.quantities[samples.rows]
    mean, value = np.clip([mean, value], targets.min(), targets.max())
    return replace(tree, estimates=Estimates(mean, deviation, value, value, value))

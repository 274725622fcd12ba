"""Sending rows down a tree. `cells` is always the (inputs, rows) matrix of `Table.cells`."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..kernels import inlined, kernel
from ..table import Table
from .class_choice import choose_class, for_kernels
from .tree import LEAF, NO_CHILD, Estimates, Nodes, Tree

STOP = -2
"""In place of a child: the row's category has no branch, so the row ends at the node."""
BLEND = NO_CHILD
"""In place of a child: the row's value is missing, so each child gets a share of the row."""
INTERVAL_DEVIATIONS = 1.645
"""So many standard deviations on each side hold 90% of a normal distribution."""


class Walk(NamedTuple):
    """A tree as the kernels need it, and buffers for the paths of one row."""

    nodes: Nodes
    input_of: np.ndarray
    weights: np.ndarray
    labels: np.ndarray
    class_weights: np.ndarray  # (nodes, classes): the counts, or the probabilities if those are adjusted
    adjusted: bool
    costs: np.ndarray
    ends: np.ndarray  # the node at which each path ends
    shares: np.ndarray  # the share of the row that takes each path

    @classmethod
    def of(cls, tree: Tree) -> "Walk":
        ends, shares = np.empty(len(tree), np.int64), np.empty(len(tree))
        class_weights = tree.probabilities if tree.adjusted else tree.nodes.counts
        answers = tree.labels, class_weights, tree.adjusted, for_kernels(tree.costs)
        return cls(tree.nodes, tree.input_of, tree.weights, *answers, ends, shares)


def predict(tree: Tree, cells: np.ndarray, smooth: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Each row's index into `tree.classes`, and its (rows, classes) probabilities.

    `smooth` adds one to every count of a leaf (Laplace), unless shrinkage already keeps the probabilities
    from 0. It never changes a row's class.
    """
    rows = cells.shape[1]
    labels, probabilities = np.empty(rows, np.int64), np.empty((rows, len(tree.classes)))
    pseudocount = float(smooth and not tree.options.get("shrinkage"))
    _predict(Walk.of(tree), np.ascontiguousarray(cells), pseudocount, labels, probabilities)
    return labels, probabilities


def predict_values(tree: Tree, cells: np.ndarray) -> np.ndarray:
    """(3, rows): each row's value by a regression tree, and the lower and upper end of its interval."""
    answers = np.empty((3, cells.shape[1]))
    _predict_values(Walk.of(tree), tree.estimates, np.ascontiguousarray(cells), answers)
    return answers


def find_unseen(tree: Tree, cells: np.ndarray) -> dict[int, list[str]]:
    """For each row that met a split with no branch for its category, the attributes at fault."""
    marks = np.zeros(cells.shape, np.bool_)
    _mark_unseen(Walk.of(tree), np.ascontiguousarray(cells), marks)
    unseen: dict[int, list[str]] = {}
    for index, row in np.argwhere(marks).tolist():
        unseen.setdefault(row, []).append(tree.inputs[index].name)
    return unseen


def find_paths(tree: Tree, row: np.ndarray) -> list[tuple[int, float]]:
    """The nodes at which one row ends, each with its share of the row."""
    walk = Walk.of(tree)
    paths = _walk_row(walk, np.array(row).reshape(-1, 1))
    return list(zip(walk.ends[:paths].tolist(), walk.shares[:paths].tolist(), strict=True))


def count_ends(tree: Tree, cells: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(2, nodes, classes): the weight of these labelled rows that ends at each node, and that reaches it."""
    counts = np.zeros((2, *tree.nodes.counts.shape))
    _count_ends(Walk.of(tree), np.ascontiguousarray(cells), labels.astype(np.int64), weights, counts)
    return counts


def shares_reaching(tree: Tree, node: int, table: Table, rows: np.ndarray) -> np.ndarray:
    """How much of each of these rows of a table arrives at `node`."""
    walk, shares, left = Walk.of(tree), np.ones(len(rows)), np.arange(len(rows))
    for parent, child in pairwise(tree.path(node)):
        (cells,) = table.cells([tree.inputs[tree.input_of[parent]]], rows[left])
        _follow(walk, parent, child, cells)
        shares[left] *= cells
        left = left[cells > 0]
    return shares


@inlined
def _next_node(nodes: Nodes, node: int, cell: float) -> int:
    """The child that a cell leads to, or STOP, or BLEND."""
    if np.isnan(cell):
        return nodes.missing_child[node]
    if not np.isnan(nodes.threshold[node]):
        return nodes.first_child[node] + (cell > nodes.threshold[node])
    low, high = nodes.first_route[node], nodes.first_route[node + 1]
    if low == high:
        return STOP
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if nodes.route_category[middle] <= cell else (low, middle)
    return nodes.route_child[low] if nodes.route_category[low] == cell else STOP


@inlined
def _walk(walk: Walk, cells: np.ndarray, row: int) -> int:
    """Fill `walk.ends` and `walk.shares` for one row, and return the number of paths."""
    nodes, ends, shares = walk.nodes, walk.ends, walk.shares
    ends[0], shares[0] = 0, 1.0
    path, paths = 0, 1
    while path < paths:
        node = ends[path]
        while nodes.attribute[node] != LEAF:
            child = _next_node(nodes, node, cells[walk.input_of[node], row])
            if child == STOP:
                break
            if child == BLEND:
                child, share = nodes.first_child[node], shares[path] / walk.weights[node]
                shares[path] = share * walk.weights[child]
                for sibling in range(child + 1, nodes.first_child[node + 1]):
                    ends[paths], shares[paths] = sibling, share * walk.weights[sibling]
                    paths += 1
            node = child
        ends[path] = node
        path += 1
    return paths


@inlined
def _blend_ends(walk: Walk, paths: int, pseudocount: float, probabilities: np.ndarray) -> None:
    classes = len(probabilities)
    probabilities[:] = 0
    for path in range(paths):
        node, share = walk.ends[path], walk.shares[path]
        total = 1.0 if walk.adjusted else walk.weights[node]
        extra = pseudocount * total / walk.weights[node]
        for label in range(classes):
            weight = walk.class_weights[node, label] + extra
            probabilities[label] += share * weight / (total + extra * classes)


@kernel
def _predict(walk: Walk, cells: np.ndarray, pseudocount: float, labels: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(labels)):
        paths, probabilities = _walk(walk, cells, row), out[row]
        _blend_ends(walk, paths, 0.0, probabilities)
        labels[row] = walk.labels[walk.ends[0]] if paths == 1 else choose_class(probabilities, walk.costs)
        if pseudocount:
            _blend_ends(walk, paths, pseudocount, probabilities)


@inlined
def _blend_estimates(walk: Walk, estimates: Estimates, paths: int) -> tuple[float, float, float]:
    """The mean of the paths' values. Its interval is wider than theirs, by how far those values lie apart."""
    first, shift = estimates.value[walk.ends[0]], 0.0
    for path in range(paths):
        shift += walk.shares[path] * (estimates.value[walk.ends[path]] - first)
    value, below, above = first + shift, 0.0, 0.0
    for path in range(paths):
        node, share = walk.ends[path], walk.shares[path]
        apart = (INTERVAL_DEVIATIONS * (estimates.value[node] - value)) ** 2
        below += share * ((estimates.value[node] - estimates.lower[node]) ** 2 + apart)
        above += share * ((estimates.upper[node] - estimates.value[node]) ** 2 + apart)
    lower, upper = value - np.sqrt(below), value + np.sqrt(above)
    # Where the root's interval keeps to one side of 0, as with prices, so does this one.
    return (
        value,
        max(lower, min(value, 0.0)) if estimates.lower[0] >= 0 else lower,
        min(upper, max(value, 0.0)) if estimates.upper[0] <= 0 else upper,
    )


@kernel
def _predict_values(walk: Walk, estimates: Estimates, cells: np.ndarray, out: np.ndarray) -> None:
    for row in range(cells.shape[1]):
        paths = _walk(walk, cells, row)
        node = walk.ends[0]
        answer = estimates.value[node], estimates.lower[node], estimates.upper[node]
        out[0, row], out[1, row], out[2, row] = (
            answer if paths == 1 else _blend_estimates(walk, estimates, paths)
        )


@kernel
def _mark_unseen(walk: Walk, cells: np.ndarray, marks: np.ndarray) -> None:
    for row in range(cells.shape[1]):
        for node in walk.ends[: _walk(walk, cells, row)]:
            if walk.nodes.attribute[node] != LEAF:
                marks[walk.input_of[node], row] = True


@kernel
def _count_ends(
    walk: Walk, cells: np.ndarray, labels: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    for row in range(len(labels)):
        for path in range(_walk(walk, cells, row)):
            out[0, walk.ends[path], labels[row]] += walk.shares[path] * weights[row]
    for node in range(out.shape[1] - 1, -1, -1):
        for label in range(out.shape[2]):
            out[1, node, label] = out[0, node, label]
            for child in range(walk.nodes.first_child[node], walk.nodes.first_child[node + 1]):
                out[1, node, label] += out[1, child, label]


@kernel
def _walk_row(walk: Walk, cells: np.ndarray) -> int:
    return _walk(walk, cells, 0)


@kernel
def _follow(walk: Walk, node: int, wanted: int, cells: np.ndarray) -> None:
    """Replace each cell by the share of its row that goes from `node` to the child `wanted`."""
    for row in range(len(cells)):
        child = _next_node(walk.nodes, node, cells[row])
        cells[row] = walk.weights[wanted] / walk.weights[node] if child == BLEND else child == wanted

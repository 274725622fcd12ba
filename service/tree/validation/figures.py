"""The figures of a tree whose shape is sound. Within these bounds, every prediction is a finite number."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..tree import LEAF, Estimates, Tree
from .faults import invalid

_LARGEST = 1e100
"""A weight times the square of a value must not overflow."""
_LIGHTEST = 1e-300
"""A blend divides by a node's weight."""
_ROUNDING = 1e-6


def check_figures(tree: Tree, nodes: Sequence[Mapping[str, Any]], summary: Mapping[str, int] | None) -> None:
    """`nodes` and `summary` are as the document states them."""
    if summary is not None and summary != tree.summary:
        actual = ", ".join(f"{name} {count}" for name, count in tree.summary.items())
        raise invalid("summary", f"is not that of the nodes, which is {actual}")
    if tree.estimates:
        _check_weights(tree, "weight")
        _check_estimates(tree.estimates)
    else:
        _check_weights(tree, "counts")
        _check_classes(tree, [node["class"] for node in nodes])


def _check_weights(tree: Tree, field: str) -> None:
    counts = tree.nodes.counts
    _require(((counts >= 0) & (counts <= _LARGEST)).all(axis=1), field, f"must be from 0 to {_LARGEST:g}")
    _require(tree.weights >= _LIGHTEST, field, "must come to more than 0")
    of_children = np.zeros_like(counts)
    np.add.at(of_children, tree.parents[1:], counts[1:])
    adds_up = np.abs(of_children - counts).sum(axis=1) <= _ROUNDING * tree.weights
    _require(adds_up | (tree.nodes.attribute == LEAF), field, "must be the sum of its children's")


def _check_classes(tree: Tree, stated: Sequence[str]) -> None:
    shares = tree.probabilities
    _require(((shares >= 0) & (shares <= 1 + _ROUNDING)).all(axis=1), "probabilities", "must be from 0 to 1")
    _require(np.abs(shares.sum(axis=1) - 1) <= _ROUNDING, "probabilities", "must add up to 1")
    # The class is worked out from the figures, so an edit of it alone would be ignored in silence.
    follows = [name == tree.classes[label] for name, label in zip(stated, tree.labels.tolist(), strict=True)]
    _require(np.array(follows), "class", "must be the one with the least expected cost")


def _check_estimates(estimates: Estimates) -> None:
    mean, deviation, value, lower, upper = estimates
    largest_bound = np.maximum(np.abs(lower), np.abs(upper))
    for field, figures in {
        "value": value,
        "interval": largest_bound,
        "mean": mean,
        "deviation": deviation,
    }.items():
        _require(np.abs(figures) <= _LARGEST, field, f"must be within ±{_LARGEST:g}")
    _require(deviation >= 0, "deviation", "must be 0 or more")
    _require(
        (lower <= value) & (value <= upper), "interval", "must hold the value, with its lower bound first"
    )


def _require(holds: Any, field: str, problem: str) -> None:
    """Refuses the first node for which it does not hold."""
    if not holds.all():
        raise invalid(f"nodes[{np.argmin(holds)}].{field}", problem)

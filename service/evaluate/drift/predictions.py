"""How a tree's answers have moved. In drift, classification and regression part here."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...prose import say_apart
from ...table import Table
from ...tree import LEAF, Tree
from ..held_out import answer_rows
from .significance import mean_evidence, share_evidence, strongest

Document = dict[str, Any]

_LEVEL = 0.01


class Shift(NamedTuple):
    training: dict[str, float]
    current: dict[str, float]
    p_value: float
    sentence: str


def describe_training_predictions(tree: Tree, table: Table, sample: np.ndarray) -> Document:
    """Where rows have no weights and each ends in one leaf, the leaves have counted them already."""
    if not tree.options.get("weight_column") and not (tree.weights % 1).any():
        return _describe_leaves(tree, len(sample))
    return _describe_rows(tree, table.cells(tree.inputs, sample))


def _describe_rows(tree: Tree, cells: np.ndarray) -> Document:
    return _describe(tree, answer_rows(tree, cells), None, cells.shape[1])


def _describe_leaves(tree: Tree, rows: int) -> Document:
    leaves = tree.nodes.attribute == LEAF
    answers = tree.estimates.value if tree.estimates else tree.labels
    return _describe(tree, answers[leaves], tree.weights[leaves], rows)


def _describe(tree: Tree, answers: np.ndarray, weights: np.ndarray | None, rows: int) -> Document:
    """`figures` has each class's share of the answers, or their mean and deviation."""
    if tree.classes:
        counts = np.bincount(answers, weights, len(tree.classes))
        figures = (counts / counts.sum()).tolist()
    else:
        mean = answers[0] + np.average(answers - answers[0], weights=weights)
        figures = [float(mean), float(np.average((answers - mean) ** 2, weights=weights) ** 0.5)]
    return {"rows": rows, "nodes": len(tree), "figures": figures}


def compare_predictions(
    tree: Tree, cells: np.ndarray, profile: Mapping[str, Any] | None, training_rows: int
) -> Document:
    before, now = profile and profile["predictions"], _describe_rows(tree, cells)
    if not before or before["nodes"] != len(tree):  # a trimmed tree carries the profile of the whole one
        before = _describe_leaves(tree, training_rows)
    shift = _shift_of_classes(tree, before, now) if tree.classes else _shift_of_values(tree, before, now)
    return {
        "drifted": shift.p_value < _LEVEL,
        "training": shift.training,
        "current": shift.current,
        "message": shift.sentence,
    }


def _shift_of_classes(tree: Tree, before: Mapping[str, Any], now: Mapping[str, Any]) -> Shift:
    then, since = np.array(before["figures"], float), np.array(now["figures"])
    evidence = share_evidence(then * before["rows"], before["rows"], since * now["rows"], now["rows"])
    # Of two classes, which move equally far, the one that was rarer is the one to speak of.
    moved = np.lexsort((then, -np.abs(since - then).round(9)))[0]
    sentence = (
        f"The tree answers {tree.classes[moved]!r} for {since[moved]:.1%} of these rows, "
        f"against {then[moved]:.1%} in training."
    )
    training, current = (dict(zip(tree.classes, each.tolist(), strict=True)) for each in (then, since))
    return Shift(training, current, strongest(evidence), sentence)


def _shift_of_values(tree: Tree, before: Mapping[str, Any], now: Mapping[str, Any]) -> Shift:
    training, current = (
        dict(zip(("mean", "deviation"), each["figures"], strict=True)) for each in (before, now)
    )
    deviation = max(training["deviation"], current["deviation"])
    p_value = mean_evidence(current["mean"] - training["mean"], deviation, before["rows"], now["rows"])
    since, then = say_apart(current["mean"], training["mean"])
    sentence = f"The mean prediction of {tree.target!r} is {since}, against {then} in training."
    return Shift(training, current, p_value, sentence)

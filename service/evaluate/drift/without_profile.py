"""Drift for a tree that has no profile and whose training rows are gone, from the weights of its nodes."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...tree import Tree, count_ends
from ..training_data import TrainingData
from .attributes import AttributeDrift
from .significance import share_evidence

NOTE = (
    "This tree has no profile of its training rows, and they are gone. So its attributes are judged only by "
    "the branches that rows take: ranges are not known, and a change deep in the tree or below another may "
    "go unseen. Build the tree again for the full check."
)


def compare_with_nodes(
    tree: Tree,
    cells: np.ndarray,
    attributes: Sequence[AttributeDrift],
    training: TrainingData | None,
    training_rows: int,
) -> None:
    """Notes what it finds in `attributes`, which follow the tree's inputs."""
    columns = {column["name"]: column for column in training.description["columns"]} if training else {}
    for drift in attributes:
        if column := columns.get(drift.attribute.name):
            drift.compare_missing(column["missing"], training_rows)
        elif not len(drift.known):
            drift.note("blank", "is blank in every row")
        # At worst, training met each category just once.
        drift.compare_unseen(min(len(drift.attribute.categories), training_rows), training_rows)
    if not tree.options.get("weight_column"):  # or else the nodes' weights do not count rows
        _compare_branches(tree, cells, attributes)


def _compare_branches(tree: Tree, cells: np.ndarray, attributes: Sequence[AttributeDrift]) -> None:
    """From the root down. Other rows reach the nodes below a change, so those nodes are passed over."""
    rows, parents = cells.shape[1], tree.parents[1:]
    reached = count_ends(tree, cells, np.zeros(rows), np.ones(rows))[1, 1:, 0]
    passed_on = np.bincount(parents, reached)[parents]
    tested = tree.input_of[parents]
    evidence = share_evidence(tree.weights[1:], tree.weights[parents], reached, passed_on)
    levels = np.array([drift.level / 2 for drift in attributes])
    has_moved = evidence * np.bincount(tested)[tested] < levels[tested]
    is_below_change = np.zeros(len(tree), bool)
    for start, end in pairwise(tree.levels[1:]):
        branches = slice(start - 1, end - 1)
        passed_over = is_below_change[parents[branches]]
        for index in np.unique(tested[branches][has_moved[branches] & ~passed_over]):
            _note_branches(attributes[index], tree.nodes.threshold[parents[tested == index]])
        changed = np.array([drift.change is not None for drift in attributes])
        is_below_change[start:end] = passed_over | changed[tested[branches]]


def _note_branches(drift: AttributeDrift, thresholds: np.ndarray) -> None:
    if drift.attribute.type == "date" and len(drift.known) and np.median(drift.known) > thresholds.min():
        drift.note_moved_on()
    drift.note("values", "sends rows down other branches than it did in training")

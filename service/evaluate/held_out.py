"""The rows that a tree is tested on, as it reads them."""

from typing import NamedTuple

import numpy as np

from ..errors import Refusal
from ..table import Attribute, Table, conform
from ..tree import Tree, predict_values
from .classification.scoring import classify


class HeldOut(NamedTuple):
    table: Table
    rows: np.ndarray  # of the table, ascending
    cells: np.ndarray  # (the tree's inputs, rows)
    weights: np.ndarray | None  # if the tree was built with a weight column and the table has it

    @classmethod
    def of(cls, tree: Tree, table: Table, rows: np.ndarray) -> "HeldOut":
        chosen = None if len(rows) == table.rows else rows
        column, weights = table.by_name.get(tree.options.get("weight_column") or ""), None
        if column is not None:
            weights = np.nan_to_num(table.cells([column.attribute], chosen)[0], nan=1)
        return cls(table, rows, table.cells(tree.inputs, chosen), weights)

    @classmethod
    def of_dataset(cls, tree: Tree, dataset: Table) -> "HeldOut":
        """The rows of another dataset, but for those whose target is missing to the tree."""
        table = conform(dataset, [*tree.inputs, target_of(tree)], tree.conventions)
        rows = np.flatnonzero(table.labels < len(table.by_name[table.target].values))
        if not len(rows):
            message = f"To the tree, every {tree.target!r} of the dataset is missing. Give labelled rows."
            raise Refusal("dataset_does_not_fit", message, column=tree.target)
        return cls.of(tree, table, rows)


def target_of(tree: Tree) -> Attribute:
    return Attribute(tree.target, "categorical" if tree.task == "classification" else "numeric", tree.classes)


def answer_rows(tree: Tree, cells: np.ndarray) -> np.ndarray:
    """Each row's index into the tree's classes, or its value."""
    return classify(tree, cells) if tree.task == "classification" else predict_values(tree, cells)[0]

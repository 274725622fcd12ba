"""Compiling every kernel, or loading it from the cache, before the first request needs it."""

import numpy as np

from ..kernels import mark_compiled
from ..table import Column, Table
from ..tree import explain, find_unseen, predict, predict_values, write_document
from .explain.gain_table import node_gain_table
from .learner import Learner
from .partitioner.node_buffer import NodeBuffer


def warm_up() -> None:
    """Use each kernel once. No thread outlives this, so the process may fork afterwards."""
    codes, names = np.arange(40, dtype=np.uint8), np.array(["a", "b"], object)
    columns = [
        Column("number", "numeric", np.arange(40.0), codes),
        Column("category", "categorical", names, codes // 20),
        Column("class", "categorical", names, codes // 20 & (codes < 30)),
    ]
    table = Table(columns, "class")
    learner = Learner(table, "gain_ratio", {})
    learner.fit(np.arange(30))
    tree = learner.fit()
    leaf = NodeBuffer.with_root(width=2, capacity=4, depth=0)
    leaf.grafted(0, leaf)
    write_document(Learner(table, "auto", {}).fit())
    Learner(table, "gain_ratio", {"pruning": "cost_complexity", "complexity": 0}).fit()
    node_gain_table(table, tree, 1)
    cells = table.cells(tree.inputs)
    predict(tree, cells)
    find_unseen(tree, cells)
    explain(tree, cells[:, 0])
    quantities = Table(columns, "number")
    regression_tree = Learner(quantities, "auto", {"smoothing": 0.5}).fit()
    write_document(regression_tree)
    node_gain_table(quantities, regression_tree, 0)
    predict_values(regression_tree, quantities.cells(regression_tree.inputs))
    mark_compiled()

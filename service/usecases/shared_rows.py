"""The training rows that reach a node only in part, because they lack a value that its path tests."""

import numpy as np

from .. import memory
from ..tree import shares_reaching
from . import trees
from .backend import Backend, Document
from .rows import load_table


def at_node(backend: Backend, reference: str, node: int) -> Document:
    """How many rows arrive `whole` and `in_part`, the sum of the parts, and the attributes that they lack."""
    tree_id, tree = trees.load(backend, reference, node)
    table = load_table(backend, trees.training_dataset_id(backend, tree_id))
    with memory.charged(48 * table.rows):
        shares = shares_reaching(tree, node, table, np.arange(table.rows))
    in_part = np.flatnonzero((shares > 0) & (shares < 1))
    lacking = {}
    for attribute in tree.rule(node):
        column = table.by_name[attribute.name]
        if count := int(np.count_nonzero(column.codes[in_part] == len(column.values))):
            lacking[attribute.name] = count
    return {
        "whole": int(np.count_nonzero(shares == 1)),
        "in_part": len(in_part),
        "parts": float(shares[in_part].sum()),
        "lacking": lacking,
    }

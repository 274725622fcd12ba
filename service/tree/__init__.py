"""A built tree: its node arrays, its JSON document and its predictions."""

from .document import read_document, write_document
from .explain import explain
from .predict import find_unseen, predict, shares_reaching
from .tree import HIGHEST, LEAF, NO_CHILD, TOLERANCE, Branch, Nodes, Tree, entropy, informative_value, offsets

__all__ = [
    "HIGHEST",
    "LEAF",
    "NO_CHILD",
    "TOLERANCE",
    "Branch",
    "Nodes",
    "Tree",
    "entropy",
    "explain",
    "find_unseen",
    "informative_value",
    "offsets",
    "predict",
    "read_document",
    "shares_reaching",
    "write_document",
]

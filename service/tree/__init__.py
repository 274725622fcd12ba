"""A built tree: its node arrays, its JSON document and its predictions."""

from .class_choice import TOLERANCE, choose_classes
from .condition import Condition, Rule, extend_rule
from .document import read_document, write_document
from .explain import explain
from .predict import find_unseen, predict, shares_reaching
from .tree import HIGHEST, LEAF, NO_CHILD, Nodes, Tree, entropy, informative_value, offsets

__all__ = [
    "HIGHEST",
    "LEAF",
    "NO_CHILD",
    "TOLERANCE",
    "Condition",
    "Nodes",
    "Rule",
    "Tree",
    "choose_classes",
    "entropy",
    "explain",
    "extend_rule",
    "find_unseen",
    "informative_value",
    "offsets",
    "predict",
    "read_document",
    "shares_reaching",
    "write_document",
]

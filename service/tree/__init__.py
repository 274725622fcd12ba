"""A built tree: its node arrays, its JSON document and its predictions."""

from .class_choice import TOLERANCE, choose_classes, cost_matrix
from .condition import Condition, Rule, extend_rule
from .document import read_document, write_document
from .explain import explain
from .predict import INTERVAL_DEVIATIONS, count_ends, find_unseen, predict, predict_values, shares_reaching
from .tree import HIGHEST, LEAF, NO_CHILD, Estimates, Nodes, Tree, entropy, informative_value, offsets

"""From a table to a tree: criteria, split search, growing, pruning and gain tables."""

from .folds import deal_folds
from .gains import gain_table, node_gain_table, score_attributes, score_split
from .learner import Cancelled, Learner
from .options import Options, check_options
from .registry import AUTO, broken_plugins, criteria, find_criterion
from .scores import Admits, Criterion, Split, criterion
from .warm_up import warm_up

__all__ = [
    "AUTO",
    "Admits",
    "Cancelled",
    "Criterion",
    "Learner",
    "Options",
    "Split",
    "broken_plugins",
    "check_options",
    "criteria",
    "criterion",
    "deal_folds",
    "find_criterion",
    "gain_table",
    "node_gain_table",
    "score_attributes",
    "score_split",
    "warm_up",
]

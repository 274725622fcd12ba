"""From a table to a tree. Start at `learner.py`; docs/architecture.md follows one split through the parts."""

from .data.samples import sample_of
from .explain.gain_table import gain_table, node_gain_table
from .explain.textbook import score_attributes, score_moments, score_split
from .learner import Cancelled, Learner
from .options import BOUNDS, CHOICES, Options, check_options, with_defaults
from .scoring.criterion import Admits, Criterion, RegressionSplit, Split, criterion
from .scoring.registry import AUTO, broken_plugins, built_with, criteria, find_criterion
from .selection.folds import map_folds, strata, stratified_folds
from .warm_up import warm_up

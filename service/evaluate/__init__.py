"""How good a tree is: folds, metrics, comparison statistics, and how trees and criteria differ."""

from .bias import probe_bias
from .comparison.document import ROPE, compare
from .comparison.runs import ComparedRun, DatasetSummary
from .comparison.scores import FoldScores
from .comparison.tables import SHEETS, tabulate
from .curves import CurveCounts, draw_curves
from .diff import find_disagreement, find_partings
from .metrics import METRICS
from .validation.cross_validation import validate
from .validation.external import evaluate_tree
from .validation.settings import MAX_FOLDS, Validation, check_validation
from .warnings import find_warnings

"""How good a tree is: folds, metrics, comparison statistics, and how trees and criteria differ."""

from .bias import probe_bias
from .comparison import ROPE, compare
from .diff import find_disagreement, find_partings
from .entries import ComparedRun, DatasetSummary, FoldScores
from .metrics import METRICS
from .settings import MAX_FOLDS, Validation, check_validation
from .sheets import SHEETS, tabulate
from .validation import validate

__all__ = [
    "MAX_FOLDS",
    "METRICS",
    "ROPE",
    "SHEETS",
    "ComparedRun",
    "DatasetSummary",
    "FoldScores",
    "Validation",
    "check_validation",
    "compare",
    "find_disagreement",
    "find_partings",
    "probe_bias",
    "tabulate",
    "validate",
]

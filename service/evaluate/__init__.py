"""How good a tree is: folds, metrics, comparison statistics, and how trees and criteria differ."""

from .bias import probe_bias
from .comparison import ROPE, compare
from .diff import find_disagreement, find_partings
from .entries import Entry, Outcome, Source
from .metrics import METRICS
from .settings import Validation, check_validation
from .sheets import SHEETS, tabulate
from .validation import validate

__all__ = [
    "METRICS",
    "ROPE",
    "SHEETS",
    "Entry",
    "Outcome",
    "Source",
    "Validation",
    "check_validation",
    "compare",
    "find_disagreement",
    "find_partings",
    "probe_bias",
    "tabulate",
    "validate",
]

"""How good a tree is: folds, metrics and comparison statistics."""

from .comparison import ROPE, compare
from .entries import Entry, Outcome, Source
from .metrics import METRICS
from .settings import Validation, check_validation

__all__ = ["METRICS", "ROPE", "Entry", "Outcome", "Source", "Validation", "check_validation", "compare"]

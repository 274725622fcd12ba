"""How good a tree is: folds, metrics and comparison statistics."""

from .metrics import METRICS
from .settings import Validation, check_validation

__all__ = ["METRICS", "Validation", "check_validation"]

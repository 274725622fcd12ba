"""Gaintree's learner as scikit-learn estimators, which need no server or database."""

from .estimators import TreeClassifier, TreeRegressor

__all__ = ["TreeClassifier", "TreeRegressor"]

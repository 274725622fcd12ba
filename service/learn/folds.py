"""Stratified folds."""

import numpy as np


def deal_folds(labels: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """Each row's fold. Rows are dealt like cards, class by class, so sizes differ by one at most."""
    shuffled = random.permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    fold_of_row = np.empty(len(labels), np.int32)
    fold_of_row[by_class] = np.arange(len(labels)) % folds
    return fold_of_row

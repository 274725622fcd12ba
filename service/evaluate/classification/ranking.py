"""How well probabilities put the rows of each class ahead of the rest: ROC AUC and average precision."""

from collections.abc import Iterable

import numpy as np

from ..figures import divide


def rank_classes(
    truth: np.ndarray, own: np.ndarray, weights: np.ndarray, blocks: Iterable[tuple[np.ndarray, np.ndarray]]
) -> tuple[np.ndarray, np.ndarray]:
    """Each class's ROC AUC and average precision against the rest; NaN where either side has no rows.

    `own` is each row's probability of its true class. `blocks` gives every row's probabilities and weight,
    a block of rows at a time, so that rows times classes is never held at once.
    """
    positive = np.bincount(truth, weights)
    negative = positive.sum() - positive
    # Both curves step only where a positive row scores. Complex numbers sort by class and then by
    # probability, so one search serves all classes.
    steps, step_of_row = np.unique(truth + 1j * own, return_inverse=True)
    label, gained = steps.real.astype(np.intp), np.bincount(step_of_row, weights)
    above, at_least = _weigh_above(steps, len(positive), blocks)
    at_least[steps.imag == 0] = positive.sum()
    hits = np.cumsum(positive)[label] - np.cumsum(gained) + gained
    # The weight of the pairs in which a row outscores a positive row. A tie counts half.
    beaten = np.bincount(label, gained * (above + at_least) / 2)
    # That counted every row against each positive. Among themselves, positives win half of their pairs.
    auc = 1 - divide(beaten - positive**2 / 2, positive * negative)
    precision = np.bincount(label, gained * np.nan_to_num(divide(hits, at_least)))
    return auc, np.where(np.isnan(auc), np.nan, divide(precision, positive))


def _weigh_above(
    steps: np.ndarray, classes: int, blocks: Iterable[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """For each step, the weight of the rows that score above it, and of those that score at least as high.

    Scores of zero are skipped, since without shrinkage most are zero.
    """
    # A score counts for the steps from its class's first up to its own place among them.
    first_step = steps.real.searchsorted(np.arange(classes))
    changes = np.zeros((2, len(steps) + 1))
    for probabilities, weights in blocks:
        label, row = np.nonzero(probabilities.T[:classes])
        scores, weight = label + 1j * probabilities[row, label], weights[row]
        place = steps.searchsorted(scores)
        is_tied = steps.take(place, mode="clip") == scores
        changes += np.bincount(first_step[label], weight, len(steps) + 1)
        changes[0] -= np.bincount(place, weight, len(steps) + 1)
        changes[1] -= np.bincount(place + is_tied, weight, len(steps) + 1)
    return changes.cumsum(axis=1)[:, :-1]

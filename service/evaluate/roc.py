"""The area under the ROC curve: the chance that a positive row scores above a negative one."""

from collections.abc import Iterable

import numpy as np

from .metrics import divide, mean_of_defined


def roc_auc(
    truth: np.ndarray, own: np.ndarray, weights: np.ndarray, blocks: Iterable[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """One class against the rest, averaged over the classes in `truth`; NaN when there is only one.

    `own` is each row's probability of its true class. `blocks` gives every row's probabilities and weight,
    a block of rows at a time, so that rows times classes is never held at once.
    """
    positive = np.bincount(truth, weights)
    negative = positive.sum() - positive
    # Complex numbers sort by class and then by probability, so one search serves all classes.
    keys = truth + 1j * own
    order = np.argsort(keys)
    keys, running = keys[order], np.append(0, np.cumsum(weights[order]))
    earlier_classes = np.cumsum(positive) - positive
    # For each class: the weight of the pairs in which a row outscores a positive row. A tie counts half.
    beaten, above_zero = np.zeros(len(positive)), np.zeros(len(positive))
    for block in blocks:
        probabilities, shared = _merge_alike(*block)
        label, row = np.nonzero(probabilities.T[: len(positive)])
        sought = label + 1j * probabilities[row, label]
        below = (running[keys.searchsorted(sought)] + running[keys.searchsorted(sought, "right")]) / 2
        beaten += np.bincount(label, (below - earlier_classes[label]) * shared[row], len(positive))
        above_zero += np.bincount(label, shared[row], len(positive))
    # Most probabilities are zero, and were skipped above. They tie with the positive rows that score zero.
    beaten += (positive.sum() - above_zero) * np.bincount(truth, weights * (own == 0)) / 2
    # That counted every row against each positive. Among themselves, positives win half of their pairs.
    return mean_of_defined(1 - divide(beaten - positive**2 / 2, positive * negative))


def _merge_alike(probabilities: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of one leaf are alike. Where leaves hold many classes, it pays to rank each leaf once."""
    if np.count_nonzero(probabilities) < 8 * len(weights):
        return probabilities, weights
    whole_rows = probabilities.view(f"V{probabilities.strides[0]}").ravel()
    _, first, alike = np.unique(whole_rows, return_index=True, return_inverse=True)
    return probabilities[first], np.bincount(alike, weights)

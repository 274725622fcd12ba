"""How well probabilities put the rows of each class ahead of the rest: ROC AUC and average precision."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..figures import divide

Blocks = Iterable[tuple[slice, np.ndarray]]
"""Every row's probabilities, a block of rows at a time, so that rows times classes is never held at once."""


def rank_classes(
    truth: np.ndarray, own: np.ndarray, weights: np.ndarray, blocks: Blocks
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each class's ROC AUC and average precision against the rest; NaN where either side has no rows.

    They are given for each of the (weighings, rows) `weights`. `own` is each row's probability of its true
    class.
    """
    # Both curves step only where a positive row scores. Complex numbers sort by class and then by
    # probability, so one search serves all classes.
    steps, step_of_row = np.unique(truth + 1j * own, return_inverse=True)
    label = steps.real.astype(np.intp)
    for weight, (above, at_least) in zip(weights, _weigh_above(steps, weights, blocks), strict=True):
        positive, gained = np.bincount(truth, weight), np.bincount(step_of_row, weight)
        negative = positive.sum() - positive
        at_least[steps.imag == 0] = positive.sum()
        hits = np.cumsum(positive)[label] - np.cumsum(gained) + gained
        # The weight of the pairs in which a row outscores a positive row. A tie counts half.
        beaten = np.bincount(label, gained * (above + at_least) / 2)
        # That counted every row against each positive. Among themselves, positives win half of their pairs.
        auc = 1 - divide(beaten - positive**2 / 2, positive * negative)
        precision = np.bincount(label, gained * np.nan_to_num(divide(hits, at_least)))
        yield auc, np.where(np.isnan(auc), np.nan, divide(precision, positive))


def _weigh_above(steps: np.ndarray, weights: np.ndarray, blocks: Blocks) -> np.ndarray:
    """(weighings, 2, steps): the weight of the rows that score above a step, and of those at least as high.

    Scores of zero are skipped, since without shrinkage most are zero.
    """
    # A score counts for the steps from its class's first up to its own place among them.
    classes, size = int(steps[-1].real) + 1, len(steps) + 1
    first_step = steps.real.searchsorted(np.arange(classes))
    changes = np.zeros((len(weights), 2, size))
    for block, probabilities in blocks:
        label, row = np.nonzero(probabilities.T[:classes])
        scores = label + 1j * probabilities[row, label]
        start, place = first_step[label], steps.searchsorted(scores)
        past_ties = place + (steps.take(place, mode="clip") == scores)
        for change, block_weights in zip(changes, weights[:, block], strict=True):
            weight = block_weights[row]
            change += np.bincount(start, weight, size)
            change[0] -= np.bincount(place, weight, size)
            change[1] -= np.bincount(past_ties, weight, size)
    return changes.cumsum(axis=2, out=changes)[..., :-1]

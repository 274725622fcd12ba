"""The bins in which an attribute's known values are counted, in training and later."""

import numpy as np

from ...table import UNSEEN


def count_ordered(ascending: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The values below the first edge, equal to it, between it and the next, and so on to above the last."""
    ends = np.column_stack([ascending.searchsorted(edges), ascending.searchsorted(edges, "right")])
    return np.diff(ends.ravel(), prepend=0, append=len(ascending))


def count_categories(known: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The cells of each listed category, those of the tree's other categories, and the unseen ones."""
    seen = known[known != UNSEEN].astype(np.intp)
    counts = np.bincount(seen, minlength=listed.max(initial=0) + 1)[listed]
    return np.append(counts, [len(seen) - counts.sum(), len(known) - len(seen)])

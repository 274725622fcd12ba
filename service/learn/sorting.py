"""Sorting for kernels, which cannot use NumPy's because that allocates."""

import numpy as np

from ..kernels import inlined


@inlined
def sort_in_place(words: np.ndarray) -> None:
    """Shell's sort: an insertion sort on the short lists that are the rule, and quick enough on long ones."""
    gap = 1
    while gap < len(words) // 9:
        gap = 3 * gap + 1
    while gap:
        for index in range(gap, len(words)):
            word, place = words[index], index
            while place >= gap and words[place - gap] > word:
                words[place] = words[place - gap]
                place -= gap
            words[place] = word
        gap //= 3

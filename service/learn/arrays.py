"""Array helpers for kernels, which cannot use NumPy's because those allocate."""

import numpy as np

from ..kernels import inlined


@inlined
def copy(source: np.ndarray, destination: np.ndarray) -> None:
    """Copy to the start of `destination`, which may overlap `source` if it begins no later."""
    for index in range(len(source)):
        destination[index] = source[index]


@inlined
def add_up(numbers: np.ndarray) -> float:
    total = 0.0
    for number in numbers:
        total += number
    return total


@inlined
def sort_in_place(words: np.ndarray) -> None:
    """Shell's sort: an insertion sort on the usual short lists, and quick enough on long ones."""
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

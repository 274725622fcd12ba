"""Putting a node's samples in the order of one column."""

import numpy as np

from ...kernels import inlined, kernel
from ..arrays import copy, sort_in_place
from .entries import CODE_SHIFT, code_of, with_position
from .matrix import TrainingMatrix, code_at

_VALUES_PER_COMPARED_SAMPLE = 32
"""So few samples are sorted sooner by comparing them than by counting through all the values."""


@kernel
def fill_entries(matrix: TrainingMatrix, slot: int, samples: np.ndarray, entries: np.ndarray) -> None:
    """The entries of one column, not yet in order."""
    for position in range(len(samples)):
        code = code_at(matrix, slot, samples[position])
        entries[position] = code << CODE_SHIFT | with_position(samples[position], position)


@inlined
def sort_entries(unsorted: np.ndarray, counts: np.ndarray, entries: np.ndarray) -> None:
    """A counting sort into `entries`. `counts` is scratch space, with a place for each code."""
    if len(unsorted) * _VALUES_PER_COMPARED_SAMPLE < len(counts):
        copy(unsorted, entries)
        sort_in_place(entries[: len(unsorted)])
        return
    counts[:] = 0
    for entry in unsorted:
        counts[np.uint64(code_of(entry))] += 1
    below = 0
    for code in range(len(counts)):
        counts[code], below = below, below + counts[code]
    for entry in unsorted:
        entries[counts[np.uint64(code_of(entry))]] = entry
        counts[np.uint64(code_of(entry))] += 1

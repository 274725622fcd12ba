"""Hashes by which rows can be recognised. They are stored, so they must never change."""

from collections.abc import Iterable

import numpy as np

WINDOW_ROWS = 64
"""A hash of so many consecutive rows gives none of them away, and no other rows have it by chance."""
_ODD = np.uint64(0x9E3779B97F4A7C15)


def hash_rows(columns: Iterable[np.ndarray]) -> np.ndarray:
    """From columns of 64-bit numbers, one hash for each row."""
    first, *others = (column.view(np.uint64) for column in columns)
    hashes = _mix(first)
    for column in others:
        hashes = _mix(hashes + column)
    return hashes


def hash_windows(row_hashes: np.ndarray) -> np.ndarray:
    """Along the last axis, a hash of the WINDOW_ROWS rows from each position on."""
    hashes, width = row_hashes, 1
    while width < WINDOW_ROWS:
        hashes = _mix(hashes[..., :-width]) + hashes[..., width:]
        width *= 2
    return hashes


def _mix(numbers: np.ndarray) -> np.ndarray:
    mixed = numbers >> np.uint64(32)
    mixed ^= numbers
    mixed *= _ODD
    return mixed

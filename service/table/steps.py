"""Measurements have few decimals, so they are whole steps on a grid. Those rank faster and store smaller."""

from typing import NamedTuple

import numpy as np

_SCALES = 10.0 ** np.arange(10)
_BLOCK = 2**15
"""Cells at once, so that the arrays in between stay in the processor's cache."""


class Grid(NamedTuple):
    first: float
    scale: float

    def numbers(self, steps: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        numbers = np.add(steps, self.first, out=out)
        numbers /= self.scale
        return numbers


def find_steps(cells: np.ndarray) -> tuple[Grid, np.ndarray] | None:
    """A grid, and 32-bit steps from which it gives back each of the finite `cells` exactly."""
    low, high = float(cells.min()), float(cells.max())
    sample = cells[:: len(cells) // 100 + 1]
    for scale in _SCALES.tolist():
        if (high - low) * scale >= 2**32 - 2 or max(-low, high) * scale > 2**52:
            return None
        if np.array_equal(np.rint(sample * scale) / scale, sample):
            break
    grid, steps = Grid(float(round(low * scale)), scale), np.empty(len(cells), np.uint32)
    for start in range(0, len(cells), _BLOCK):
        block = cells[start : start + _BLOCK]
        whole = np.rint(block * scale)
        if not np.array_equal(whole / scale, block):
            return None
        steps[start : start + _BLOCK] = whole - grid.first
    return grid, steps

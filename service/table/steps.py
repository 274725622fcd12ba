"""Measurements have few decimals, so they are whole steps on a grid. Those rank faster and store smaller."""

from typing import NamedTuple

import numpy as np

from ..kernels import kernel

_SCALES = 10.0 ** np.arange(10)


class Grid(NamedTuple):
    first: float
    scale: float

    def numbers(self, steps: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        numbers = np.add(steps, self.first, out=out)
        numbers /= self.scale
        return numbers


def find_steps(cells: np.ndarray, out: np.ndarray | None = None) -> tuple[Grid, np.ndarray] | None:
    """A grid, and 32-bit steps from which it gives back each of the finite `cells` exactly."""
    low, high = float(cells.min()), float(cells.max())
    sample = cells[:: len(cells) // 100 + 1]
    for scale in _SCALES.tolist():
        if (high - low) * scale >= 2**32 - 2 or max(-low, high) * scale > 2**52:
            return None
        if np.array_equal(np.rint(sample * scale) / scale, sample):
            break
    grid, steps = (
        Grid(float(round(low * scale)), scale),
        np.empty(len(cells), np.uint32) if out is None else out,
    )
    cells = np.ascontiguousarray(cells).view()
    cells.flags.writeable = False  # or the kernel would be compiled twice
    return (grid, steps) if _fill_steps(cells, *grid, steps) else None


@kernel
def _fill_steps(cells: np.ndarray, first: float, scale: float, steps: np.ndarray) -> bool:
    is_exact = True
    for row in range(len(cells)):
        whole = np.rint(cells[row] * scale)
        is_exact &= whole / scale == cells[row]
        steps[row] = np.uint32(whole - first)
    return is_exact

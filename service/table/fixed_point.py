"""Numbers with few decimals, as measurements are, held as integers. Those rank faster and store smaller."""

from typing import NamedTuple

import numpy as np

_SCALES = [10.0**decimals for decimals in range(10)]


class FixedPoint(NamedTuple):
    """An integer stands for the number (offset + integer) / scale."""

    offset: float
    scale: float

    def to_numbers(self, integers: np.ndarray) -> np.ndarray:
        numbers = integers + self.offset
        numbers /= self.scale
        return numbers


def to_fixed_point(numbers: np.ndarray) -> tuple[FixedPoint, np.ndarray] | None:
    """The finite `numbers` as integers from 0 to under 2**32, if each of them comes back exactly."""
    low, high = float(numbers.min()), float(numbers.max())
    sample = numbers[:: len(numbers) // 100 + 1]
    for scale in _SCALES:
        if (high - low) * scale >= 2**32 - 2 or max(-low, high) * scale > 2**52:
            return None
        if np.array_equal(np.rint(sample * scale) / scale, sample):
            break
    offset = round(low * scale)
    scaled = numbers * scale
    integers = np.rint(scaled, out=scaled).astype(np.int64)
    integers -= offset
    scaled /= scale
    return (FixedPoint(float(offset), scale), integers) if np.array_equal(scaled, numbers) else None

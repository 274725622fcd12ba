"""Where between two neighbouring values a threshold lies."""

import math

import numpy as np

from ...kernels import inlined, kernel
from ..data.matrix import TrainingMatrix
from ..params import BuildParams, Thresholds

_TIME_STEPS = (86_400_000.0, 3_600_000.0, 60_000.0, 1_000.0, 1.0)
"""A day, an hour, a minute, a second and a millisecond."""
_POWERS_OF_TEN = np.array([10.0**power for power in range(23)])
"""Those that are exact as doubles."""


@kernel
def place_threshold(
    matrix: TrainingMatrix, params: BuildParams, attribute: int, below: int, above: int
) -> tuple[int, float]:
    """For a cut between two codes: the largest code that passes the test, and the threshold."""
    column = matrix.columns[attribute]
    values, present = matrix.values[column.first_value :], params.present[column.first_value :]
    if above == column.size:  # known values against missing ones
        return above - 1, values[above]
    low, high = values[below], values[above]
    threshold = low / 2 + high / 2
    if params.thresholds == Thresholds.ROUND.value:
        threshold = _round_time(low, high) if column.date else _round_number(low, high)
    if not low <= threshold < high:
        threshold = low
    while above - below > 1:
        half = (below + above) >> 1
        below, above = (half, above) if values[half] <= threshold else (below, half)
    if params.thresholds != Thresholds.DATA_VALUE.value:
        return below, threshold
    while not present[below]:
        below -= 1
    return below, values[below]


@inlined
def _round_number(low: float, high: float) -> float:
    """A number with few digits, near the middle, that is at least `low` and below `high`."""
    middle, half_gap = low / 2 + high / 2, high / 2 - low / 2
    if not 1e-20 < half_gap < 1e20:
        return middle
    power = math.floor(math.log10(2 * half_gap) + 1e-9)
    coarse = _round_down(middle + 0.6 * half_gap, power + 1)
    if coarse >= middle - 0.6 * half_gap and coarse < high:
        return coarse
    for finer in range(power, power - 2, -1):
        near = _round_down(middle + 0.499 * 10.0**finer, finer)
        if low <= near < high:
            return near
    return middle


@inlined
def _round_down(number: float, power: int) -> float:
    """To a multiple of 10^power. Dividing by an exact power gives the double that prints shortest."""
    scale = _POWERS_OF_TEN[abs(power)]
    return np.floor(number / scale) * scale if power >= 0 else np.floor(number * scale) / scale


@inlined
def _round_time(low: float, high: float) -> float:
    for step in _TIME_STEPS:
        threshold = np.floor((low + high) / 2 / step) * step
        if threshold >= low:
            return threshold
    return low

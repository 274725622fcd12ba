"""Entropy as the kernels compute it: in bits times weight, so that the parts of a split add up."""

import math
from typing import Any

import numpy as np
from numba import types

from ..kernels import by_type, inlined
from ..tree import TOLERANCE

_KNOT_BITS = 9
_KNOTS = 1 + (np.arange(2**_KNOT_BITS) + 0.5) / 2**_KNOT_BITS
_LOGS, _INVERSES = np.log2(_KNOTS), 1 / _KNOTS
_SERIES = tuple((-1) ** power / (power + 1) / math.log(2) for power in range(4))


def tabulate_xlogx(largest: int) -> np.ndarray:
    counts = np.arange(largest + 1.0)
    counts[1:] *= np.log2(counts[1:])
    return counts


@inlined
def _log2(x: float) -> float:
    """A short series from the nearest knot: as exact as the C library's, and far cheaper than a call."""
    bits = np.float64(x).view(np.int64)
    knot = bits >> (52 - _KNOT_BITS) & (2**_KNOT_BITS - 1)
    rest = np.int64(bits & (2**52 - 1) | 1023 << 52).view(np.float64) * _INVERSES[knot] - 1
    series = rest * (_SERIES[0] + rest * _SERIES[1] + rest * rest * (_SERIES[2] + rest * _SERIES[3]))
    return (bits >> 52) - 1023 + _LOGS[knot] + series


@by_type
def xlogx(weight: Any, table: Any) -> Any:
    """weight · log2(weight). Integers are looked up in a table from `tabulate_xlogx`."""
    if isinstance(weight, types.Integer):
        return lambda weight, table: table[np.uint64(weight)]
    return lambda weight, table: weight * _log2(weight) if weight >= TOLERANCE else 0.0


@inlined
def xlogx_of(weight: float, whole: bool, table: np.ndarray) -> float:
    return xlogx(int(weight), table) if whole else xlogx(weight, table)


@inlined
def information(weights: np.ndarray, whole: bool, table: np.ndarray) -> float:
    """The entropy of some class weights, times their sum."""
    total = parts = 0.0
    for label in range(len(weights)):
        total += weights[label]
        parts += xlogx_of(weights[label], whole, table)
    return xlogx_of(total, whole, table) - parts

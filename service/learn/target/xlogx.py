"""x · log2(x), the term that entropy is made of. Most of a build's arithmetic is this function."""

import math
from typing import Any

import numpy as np
from numba import types

from ...kernels import by_type, inlined
from ...tree import TOLERANCE

_KNOT_BITS = 9
_KNOTS = 1 + (np.arange(2**_KNOT_BITS) + 0.5) / 2**_KNOT_BITS
_LOGS, _INVERSES = np.log2(_KNOTS), 1 / _KNOTS
_SERIES = tuple((-1) ** power / (power + 1) / math.log(2) for power in range(4))


@inlined
def _log2(x: float) -> float:
    """A short series from the nearest knot: as exact as the C library's, and far cheaper than a call."""
    bits = np.float64(x).view(np.int64)
    knot = bits >> (52 - _KNOT_BITS) & (2**_KNOT_BITS - 1)
    rest = np.int64(bits & (2**52 - 1) | 1023 << 52).view(np.float64) * _INVERSES[knot] - 1
    series = rest * (_SERIES[0] + rest * _SERIES[1] + rest * rest * (_SERIES[2] + rest * _SERIES[3]))
    return (bits >> 52) - 1023 + _LOGS[knot] + series


@by_type
def xlogx(x: Any, table: Any) -> Any:
    """An integer is looked up in the table, and a double is worked out."""
    if isinstance(x, types.Integer):
        return lambda x, table: table[np.uint64(x)]
    return lambda x, table: x * _log2(x) if x >= TOLERANCE else 0.0

"""Entropy as the kernels compute it: in bits times weight, so that the parts of a split add up."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from ..kernels import inlined
from ..tree import TOLERANCE


def tabulate_xlogx(largest: int) -> np.ndarray:
    counts = np.arange(largest + 1.0)
    counts[1:] *= np.log2(counts[1:])
    return counts


def xlogx(weight: Any, table: np.ndarray) -> float:
    """weight · log2(weight), in kernels only. Whole weights are looked up, which saves the logarithm."""
    raise NotImplementedError


@overload(xlogx, jit_options={"forceinline": True, "_nrt": False})
def _xlogx(weight, table) -> Callable[..., float]:  # type: ignore[no-untyped-def]
    def of_count(weight, table):  # type: ignore[no-untyped-def]
        return table[np.uint64(weight)]

    def of_weight(weight, table):  # type: ignore[no-untyped-def]
        whole = int(weight)
        if whole == weight and np.uint64(whole) < np.uint64(len(table)):
            return table[np.uint64(whole)]
        return weight * math.log2(weight) if weight >= TOLERANCE else 0.0

    return of_count if isinstance(weight, types.Integer) else of_weight


@inlined
def information(weights: np.ndarray, table: np.ndarray) -> float:
    """The entropy of some class weights, times their sum."""
    total = parts = 0.0
    for label in range(len(weights)):
        total += weights[label]
        parts += xlogx(weights[label], table)
    return xlogx(total, table) - parts

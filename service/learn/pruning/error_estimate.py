"""C4.5's pessimistic estimate of a leaf's errors on new rows."""

import math

from ...kernels import inlined
from ...tree import TOLERANCE
from ..params import BuildParams

SLACK = 0.1
"""The estimated errors by which a simpler tree may be worse and still win."""


@inlined
def _upper_bound(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate = (errors + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)


@inlined
def estimate_errors(weight: float, errors: float, params: BuildParams) -> float:
    """The upper confidence limit of a leaf's errors."""
    if weight < TOLERANCE:
        return 0.0
    if errors >= 1:
        return _upper_bound(weight, errors, params.z)
    # The normal approximation fails below one error, so interpolate from the exact limit for none.
    for_none = weight * (1 - params.confidence ** (1 / weight))
    return errors + for_none + errors * (_upper_bound(weight, 1.0, params.z) - 1 - for_none)


@inlined
def will_be_pruned(weight: float, errors: float, params: BuildParams) -> bool:
    """Whether pruning would cut off any subtree of this node, so that none need be grown.

    No subtree does better than two pure leaves, one of them as small as `min_cases` allows.
    """
    if errors > 2 * params.min_cases or params.weighted:
        return False
    small_leaf = estimate_errors(params.min_cases, 0.0, params)
    large_leaf = estimate_errors(weight - params.min_cases, 0.0, params)
    return estimate_errors(weight, errors, params) < small_leaf + large_leaf + SLACK - 1e-3

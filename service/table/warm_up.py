"""Compiling the reader's kernels, or loading them from the cache, before the first request needs them."""

import numpy as np

from .formats.survey import survey
from .ranks import rank_numbers


def warm_up() -> None:
    """With no thread and no work for Polars, so the process may fork afterwards."""
    survey(b"x,y\n", ",")
    for gap in (1.0, 1000.0):
        rank_numbers("x", np.arange(5000) * gap)

"""Single-precision numbers. A table holds each as the decimal that it stands for: 0.1, not 0.10000000149."""

import numpy as np
import polars as pl


def round_to_float32(cells: np.ndarray) -> np.ndarray:
    """The shortest decimal of each number's nearest float32. A number beyond their range stays as it is."""
    rounded = pl.Series(cells).cast(pl.Float32).cast(pl.String).cast(pl.Float64).to_numpy()
    return np.where(np.isinf(rounded), cells, rounded)


def float32_bound(threshold: float) -> float:
    """The largest double that `round_to_float32` puts at or below the threshold.

    An export that compares a cell with this gives the service's answer, and need not round the cell.
    """
    if abs(threshold) >= float(np.finfo(np.float32).max):
        return threshold
    below = np.float32(threshold)
    if round_to_float32(np.array([threshold]))[0] > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    middle = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return middle if np.float32(middle) == below else float(np.nextafter(middle, -np.inf))

"""Tables to upload."""

from pathlib import Path

import numpy as np
import polars as pl

ROOT = Path(__file__).parents[2]
TENNIS = (ROOT / "examples/tennis.csv").read_bytes()


def noisy_csv(rows, columns=8, seed=0):
    """Numbers whose class follows two of them loosely, so that the tree is large."""
    random = np.random.default_rng(seed)
    cells = random.normal(size=(columns, rows)).round(4)
    signal = cells[0] + cells[1] * cells[2] + random.normal(size=rows)
    frame = {f"x{index}": column for index, column in enumerate(cells)}
    return pl.DataFrame(frame | {"y": np.where(signal > 0, "high", "low")}).write_csv().encode()


HALVES = [["a0", "a1", "a2"], ["b0", "b1", "b2"]]


def mirrored_columns(rows, seed):
    """Each of the HALVES says as much about the class as the other."""
    random = np.random.default_rng(seed)
    labels = random.integers(2, size=rows)
    columns = {name: (labels + random.normal(size=rows)).round(3) for half in HALVES for name in half}
    return columns | {"y": labels}

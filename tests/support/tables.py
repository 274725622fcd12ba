"""Tables to upload, or to learn from directly."""

from pathlib import Path

import numpy as np
import polars as pl

from gaintree.table import Table
from gaintree.table.encode import encode_numbers, encode_text

ROOT = Path(__file__).parents[2]
TENNIS = (ROOT / "examples/tennis.csv").read_bytes()


def make_table(columns, target=None):
    """A table from cells that are typed already, with none of the reader's rules.

    Numbers are numeric, dates are dates, and all else is categorical, as is the target (by default the
    last column). None and NaN are missing.
    """
    frame = pl.DataFrame(columns, strict=False)
    target = target or frame.columns[-1]

    def encode(cells):
        if cells.name != target and cells.dtype in (pl.Date, pl.Datetime):
            return encode_numbers(cells.name, cells.dt.epoch("ms").cast(pl.Float64).to_numpy(), "date")
        if cells.name != target and (cells.dtype.is_numeric() or cells.dtype == pl.Null):
            return encode_numbers(cells.name, cells.cast(pl.Float64).to_numpy())
        return encode_text(cells.name, cells.cast(pl.String))

    return Table([encode(cells) for cells in frame], target)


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

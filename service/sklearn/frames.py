"""From a pandas or Polars frame, or an array, to the columns and cells that the learner and a tree take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
import pyarrow
from sklearn.utils.validation import check_array

from ..errors import Refusal
from ..table import Column, Conventions, ReadOptions
from ..table.cells import clean
from ..table.encode import encode_categories, encode_numbers
from ..table.formats.parquet.types import to_column, to_series
from ..table.raw import RawColumn, RawTable
from ..table.read.rows import read_cells
from ..threads import in_parallel
from ..tree import Tree


def as_frame_or_array(data: Any) -> Any:
    """A frame stays as it is, with each column's own type."""
    if (hasattr(data, "iloc") or isinstance(data, pl.DataFrame)) and data.shape[1:] and all(data.shape):
        return data
    if isinstance(data, list):  # beside text, NumPy would turn numbers into text too
        data = np.array(data, object)
    return check_array(data, dtype=None, ensure_all_finite=False, input_name="X")


def column_names(data: Any) -> list[str]:
    """A frame's own names as the service would read them, and otherwise x0, x1 and so on."""
    names = data.columns if hasattr(data, "columns") else [""] * data.shape[1]
    return [clean(str(name)) or f"x{index}" for index, name in enumerate(names)]


def encode_columns(data: Any, names: Sequence[str]) -> tuple[list[Column], Conventions]:
    """Numbers are numeric and dates are dates. Text, booleans and categoricals are categorical."""

    def encode(index: int) -> tuple[Column, bool]:
        raw = _raw_column(data, index, names[index])
        if raw.numbers is None or raw.declared == "categorical":
            return encode_categories(raw.name, raw.as_text(), ReadOptions().markers), False
        if raw.text is not None:
            message = f"Column {raw.name!r} holds infinity, or a whole number too long to be exact."
            raise Refusal("not_a_number", f"{message} Make it NaN, or make the column text.", column=raw.name)
        return encode_numbers(raw.name, raw.numbers, raw.declared or "numeric"), raw.is_float32

    encoded = in_parallel(encode, range(len(names)), data.shape[0])
    float32 = tuple(column.name for column, is_float32 in encoded if is_float32)
    return [column for column, _ in encoded], Conventions(float32=float32)


def cells_for(tree: Tree, data: Any, names: Sequence[str]) -> np.ndarray:
    """Read by the rules of the service's predictions."""
    raws = {names[index]: _raw_column(data, index, names[index]) for index in _tested(tree, names)}
    table = RawTable(list(raws.values()), data.shape[0])
    return read_cells(table, ReadOptions(), tree.inputs, tree.conventions, raws)


def _tested(tree: Tree, names: Sequence[str]) -> list[int]:
    tested = {attribute.name for attribute in tree.inputs}
    return [index for index, name in enumerate(names) if name in tested]


def _raw_column(data: Any, index: int, name: str) -> RawColumn:
    cells = _with_labels_as_text(data.iloc[:, index]) if hasattr(data, "iloc") else data[:, index]
    if isinstance(cells, pl.Series):
        return to_column(name, cells, is_categorical=cells.dtype in (pl.Categorical, pl.Enum))
    try:
        array = pyarrow.array(cells, from_pandas=True)
    except pyarrow.ArrowException:  # objects of several types, or of none that a table holds
        array = pyarrow.array([_as_text(cell) for cell in cells], pyarrow.string())
    if isinstance(array, pyarrow.ChunkedArray):
        array = array.combine_chunks()
    if pyarrow.types.is_null(array.type):
        array = array.cast(pyarrow.float64())
    return to_column(name, to_series(array), is_categorical=pyarrow.types.is_dictionary(array.type))


def _with_labels_as_text(cells: Any) -> Any:
    """Intervals, periods and categories of times are spelt as pandas shows them, which the client sends."""
    is_categorical = cells.dtype.name == "category"
    dtype = cells.cat.categories.dtype if is_categorical else cells.dtype
    if dtype.name.startswith(("interval", "period")) or (is_categorical and dtype.kind in "mM"):
        return cells.astype("category").cat.rename_categories(str)
    return cells


def _as_text(cell: Any) -> str | None:
    return None if str(cell) in ("None", "nan", "<NA>", "NaT") and not isinstance(cell, str) else str(cell)

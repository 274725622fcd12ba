"""pandas frames. They travel as Parquet, or as CSV where pyarrow is not installed."""

import io
from functools import cached_property
from importlib.util import find_spec
from typing import IO, Any

import pandas as pd
from pandas.api import types

from .classes import Target, csv_class_values
from .frames import PLAIN_NUMBER, SAMPLE_ROWS

_CSV_OPTIONS = {
    "format": "csv",
    "encoding": "utf-8",
    "delimiter": ",",
    "decimal": ".",
    "header": True,
    "skip": 0,
}


class PandasFrame:
    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame
        self._has_arrow = find_spec("pyarrow") is not None

    def __len__(self) -> int:
        return len(self._frame)

    @cached_property
    def _table(self) -> pd.DataFrame:
        """The columns, in types that a file can hold. The index names the rows, so no tree may learn it."""
        frame = self._frame.reset_index(drop=True)
        columns = {str(name): _storable(cells) for name, cells in frame.items()}
        if len(columns) < len(frame.columns):
            names = frame.columns.map(str)
            raise ValueError(f"The frame has two columns named {names[names.duplicated()][0]!r}. Rename one.")
        return pd.DataFrame(columns, copy=False)

    def write(self, file: IO[bytes], numbered: bool) -> dict[str, Any]:
        if self._has_arrow:
            # Three times as fast to write as the defaults, and still about half the size of CSV.
            repetitive = [name for name, cells in self._table.items() if cells.dtype.kind != "f"]
            self._table.to_parquet(
                file,
                engine="pyarrow",
                index=False,
                compression=None,
                use_dictionary=repetitive,
                write_statistics=False,
            )
            return {"format": "parquet"}
        table = pd.DataFrame(
            {name: _as_parquet_reads(cells) for name, cells in self._table.items()}, copy=False
        )
        # With both line ends as the terminator, a cell that holds either one is quoted.
        table.to_csv(file, index=numbered, index_label="(row)", lineterminator="\r\n", encoding="utf-8")
        return _CSV_OPTIONS

    def last_column(self) -> str | None:
        return next(reversed(self._table.columns), None)

    def categorical_columns(self) -> list[str]:
        def needs_naming(cells: pd.Series) -> bool:
            return not self._has_arrow if cells.dtype == "category" else _is_numbers_as_text(cells)

        return [str(name) for name, cells in self._table.items() if needs_naming(cells)]

    def target(self, name: str) -> Target | None:
        for own, cells in self._frame.items():
            if str(own).strip() == name:
                return Target(cells.drop_duplicates().dropna().tolist(), cells.dtype)
        return None

    def blank_row(self) -> "PandasFrame":
        return PandasFrame(pd.DataFrame(None, index=[0], columns=self._table.columns))

    def read_predictions(self, csv: bytes, target: Target | None) -> pd.DataFrame:
        # Only an empty cell is missing, since a class may be called NA.
        answer = pd.read_csv(
            io.BytesIO(csv), dtype={"class": object, "unseen": object}, keep_default_na=False, na_values=[""]
        )
        if "class" in answer:
            classes, dtype = csv_class_values(answer.columns, target)
            values = pd.Series(classes, dtype=dtype if _is_pandas_dtype(dtype) else None)
            codes, spellings = answer["class"].factorize()
            answer["class"] = values.loc[spellings].take(codes).set_axis(answer.index)
        return answer.head(len(self)).set_axis(self._frame.index)


def _storable(cells: pd.Series) -> pd.Series:
    """Parquet has no intervals, periods or columns of mixed objects, so those become text."""
    if isinstance(cells.dtype, pd.SparseDtype):
        return cells.sparse.to_dense()
    if isinstance(cells.dtype, pd.CategoricalDtype):
        categories = cells.cat.categories
        # Parquet and CSV spell a time differently, and a category is known by its spelling.
        if _is_plain(categories) and categories.dtype.kind not in "mM":
            return cells
        return cells.map(str, na_action="ignore").astype("category")
    return cells if _is_plain(cells) else cells.astype(object).map(str, na_action="ignore")


def _is_plain(values: pd.Series | pd.Index) -> bool:
    kind = types.infer_dtype(values)
    if kind == "integer" and values.dtype.kind == "O":  # Python's integers may have any length
        return all(abs(value) < 2**63 for value in values.dropna())
    return kind not in ("mixed", "mixed-integer", "interval", "period", "complex")


def _as_parquet_reads(cells: pd.Series) -> pd.Series:
    """So that a frame makes the same dataset as CSV and as Parquet."""
    values = cells.cat.categories if cells.dtype == "category" else cells
    if types.infer_dtype(values) == "boolean":
        return cells.map({True: "true", False: "false"})
    return cells.dt.total_seconds() if cells.dtype.kind == "m" else cells


def _is_numbers_as_text(cells: pd.Series) -> bool:
    if types.infer_dtype(cells) != "string":
        return False
    parts = cells.head(SAMPLE_ROWS), cells
    return all(part.dropna().str.match(PLAIN_NUMBER).all() for part in parts) and bool(cells.notna().any())


def _is_pandas_dtype(dtype: Any) -> bool:
    """The tree may have come from a Polars frame."""
    return hasattr(dtype, "kind")

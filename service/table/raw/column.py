"""A column as its file holds it, before its type is decided."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from types import NoneType
from typing import Any

import numpy as np
import polars as pl

from ..cells import MAX_EXACT
from ..table import Column, ColumnType

_NO_CELLS = pl.Series(dtype=pl.String)


@dataclass(slots=True)
class RawColumn:
    """A cell is in `numbers` if the format itself holds it as one, and otherwise in `text`."""

    name: str
    numbers: np.ndarray | None
    text: pl.Series | None
    as_text: Callable[[], pl.Series]
    """Every cell as text."""
    declared: ColumnType | None = None
    as_sent: Callable[[], pl.Series] | None = None
    """Every cell in the format's own type, if the format has numbers and booleans."""
    is_float32: bool = False

    @classmethod
    def of_text(cls, name: str, text: pl.Series, declared: ColumnType | None = None) -> "RawColumn":
        return cls(name, None, text, lambda: text, declared)

    @classmethod
    def of_column(cls, column: Column) -> "RawColumn":
        """An encoded column as text, to be read as another type."""
        return cls.of_text(
            column.name, pl.Series([*column.texts(), None], dtype=pl.String).gather(column.codes)
        )

    @classmethod
    def skipped(cls, name: str) -> "RawColumn":
        """A column whose cells are not needed."""
        return cls.of_text(name, _NO_CELLS)

    @classmethod
    def of_values(cls, name: str, values: Sequence[Any]) -> "RawColumn":
        """From strings, numbers, booleans and None. Any other value is a TypeError."""
        kinds = set(map(type, values)) - {NoneType}

        def as_text() -> pl.Series:
            return pl.Series([_to_text(value) for value in values], dtype=pl.String)

        def as_sent() -> pl.Series:
            is_whole = kinds == {int} and all(abs(value or 0) < 2**63 for value in values)
            if is_whole or kinds == {bool}:
                return pl.Series(values)
            if kinds == {int} and all(0 <= (value or 0) < 2**64 for value in values):
                return pl.Series(values, dtype=pl.UInt64)
            return as_text().cast(pl.Float64 if kinds in ({float}, {int, float}) else pl.String)

        if kinds <= {str}:
            return cls.of_text(name, pl.Series(values, dtype=pl.String))
        if kinds <= {int, float}:
            with suppress(OverflowError):
                cells = np.array(values, float)
                if not np.count_nonzero(np.abs(cells) >= MAX_EXACT):
                    return cls(name, cells, None, as_text, as_sent=as_sent)
        if not kinds <= {str, int, float, bool}:
            raise TypeError(f"cells of the types {kinds}")
        numbers = np.array([value if _is_exact(value) else None for value in values], float)
        text = pl.Series([None if _is_exact(value) else _to_text(value) for value in values], dtype=pl.String)
        return cls(name, numbers, text, as_text, as_sent=as_sent)

    def take(self, rows: np.ndarray) -> "RawColumn":
        numbers = None if self.numbers is None else self.numbers[rows]
        text = None if self.text is None else self.text.gather(rows)
        if numbers is None and text is not None:
            return self.of_text(self.name, text, self.declared)
        sent = self.as_sent
        as_sent = None if sent is None else lambda: sent().gather(rows)
        return replace(
            self, numbers=numbers, text=text, as_text=lambda: self.as_text().gather(rows), as_sent=as_sent
        )

    def count_distinct(self) -> int:
        if self.text is None and self.numbers is not None:
            return pl.Series(self.numbers).n_unique()
        return self.as_text().n_unique()

    def has_nulls(self) -> bool:
        return self.text.has_nulls() if self.text is not None else bool(self.is_empty().any())

    def is_empty(self) -> np.ndarray:
        if self.text is None:
            assert self.numbers is not None
            return np.isnan(self.numbers)
        is_blank = ~self.text.str.contains(r"\S").fill_null(False).to_numpy()
        return is_blank if self.numbers is None else is_blank & np.isnan(self.numbers)


def _is_exact(value: Any) -> bool:
    return (type(value) is float and abs(value) < np.inf) or (type(value) is int and abs(value) < MAX_EXACT)


def _to_text(value: Any) -> str | None:
    if value is None or value != value:  # NaN
        return None
    return str(value).lower() if type(value) is bool else str(value)

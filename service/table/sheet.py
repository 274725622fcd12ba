"""What every format is read into: named columns whose types are not decided yet."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import polars as pl

from ..errors import Refusal
from .content import Content
from .options import Limits, ReadOptions
from .table import ColumnType
from .words import clean, match, show

Notice = dict[str, Any]


def notice(code: str, message: str, **place: str | int) -> Notice:
    """A warning in an upload's answer."""
    return {"code": code, "message": message, **place}


@dataclass(frozen=True)
class Source:
    """A file, unpacked, with all that its format needs to know."""

    data: Content
    options: ReadOptions
    limits: Limits
    wanted: Sequence[str] | None = None
    """At prediction, the names of the columns that matter."""

    def needed(self, names: Collection[str]) -> Collection[str]:
        """Those of a file's columns that must be read. A format may leave the others with no cells."""
        if self.wanted is None:
            return names
        parts = [clean(part) for name in self.wanted for part in (name, *name.split(","))]
        return set(match(parts, names).values())


@dataclass(frozen=True)
class RawColumn:
    """A cell is in `numbers` if the format itself holds it as one, and otherwise in `text`."""

    name: str
    numbers: np.ndarray | None
    text: pl.Series | None
    as_typed: Callable[[], pl.Series]
    """Every cell as text."""
    declared: ColumnType | None = None
    as_sent: Callable[[], pl.Series] | None = None
    """Every cell in the format's own type, if the format has numbers and booleans."""

    @classmethod
    def of_text(cls, name: str, text: pl.Series, declared: ColumnType | None = None) -> "RawColumn":
        return cls(name, None, text, lambda: text, declared)

    @classmethod
    def of_values(cls, name: str, values: Sequence[Any]) -> "RawColumn":
        """From strings, numbers, booleans and None."""

        def as_typed() -> pl.Series:
            return pl.Series([_spell(value) for value in values], dtype=pl.String)

        def as_sent() -> pl.Series:
            is_whole = kinds == {int} and all(abs(value or 0) < 2**63 for value in values)
            if is_whole or kinds == {bool}:
                return pl.Series(values)
            return as_typed().cast(pl.Float64 if kinds in ({float}, {int, float}) else pl.String)

        kinds = set(map(type, values)) - {type(None)}
        if kinds <= {str}:
            return cls.of_text(name, pl.Series(values, dtype=pl.String))
        if kinds <= {int, float}:
            with suppress(OverflowError):
                if not (np.abs(cells := np.array(values, float)) >= 2**53).any():
                    return cls(name, cells, None, as_typed, None, as_sent)
        numbers = [value if _is_exact(value) else None for value in values]
        text = [
            _spell(value) if number is None else None for value, number in zip(values, numbers, strict=True)
        ]
        return cls(name, np.array(numbers, float), pl.Series(text, dtype=pl.String), as_typed, None, as_sent)

    def take(self, rows: np.ndarray) -> "RawColumn":
        numbers = None if self.numbers is None else self.numbers[rows]
        text = None if self.text is None else self.text.gather(rows)
        if numbers is None and text is not None:
            return self.of_text(self.name, text, self.declared)
        sent = self.as_sent
        as_typed, as_sent = lambda: self.as_typed().gather(rows), sent and (lambda: sent().gather(rows))
        return RawColumn(self.name, numbers, text, as_typed, self.declared, as_sent)

    def count_distinct(self) -> int:
        if self.text is None and self.numbers is not None:
            return pl.Series(self.numbers).n_unique()
        return self.as_typed().n_unique()

    def has_nulls(self) -> bool:
        return self.text.has_nulls() if self.text is not None else bool(self.is_empty().any())

    def is_empty(self) -> np.ndarray:
        empty = [] if self.numbers is None else [np.isnan(self.numbers)]
        if self.text is not None:
            is_all_null = self.text.null_count() == len(self.text)
            has_text = (
                self.text.is_not_null() if is_all_null else self.text.str.contains(r"\S").fill_null(False)
            )
            empty.append(~has_text.to_numpy())
        return np.logical_and.reduce(empty)


def _is_exact(value: Any) -> bool:
    return (type(value) is float and abs(value) < np.inf) or (type(value) is int and abs(value) < 2**53)


def _spell(value: Any) -> str | None:
    if value is None or value != value:
        return None
    return str(value).lower() if type(value) is bool else str(value)


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[RawColumn]
    rows: int
    reading: dict[str, Any] = field(default_factory=dict)
    """How the file was read, for the upload's answer."""
    line_of: Callable[[int], int] = (1).__add__
    unit: str = "row"
    """What users call the place that `line_of` numbers."""
    header_line: int | None = None
    target: str | None = None
    """The target that the file names."""
    warnings: list[Notice] = field(default_factory=list)

    def take(self, rows: np.ndarray) -> "Sheet":
        line_of = self.line_of
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, rows=len(rows), line_of=lambda row: line_of(int(rows[row])))

    def without(self, rows: np.ndarray) -> "Sheet":
        return self.take(np.delete(np.arange(self.rows), rows)) if len(rows) else self

    def refusal(self, code: str, row: int, column: str | None, problem: str, **place: str) -> Refusal:
        """A refusal whose message begins with the place of a row, or of a cell."""
        line = self.line_of(row)
        where = f"{self.unit.capitalize()} {line}"
        if column is None:
            return Refusal(code, f"{where}: {problem}", line=line, **place)
        return Refusal(code, f"{where}, column {show(column)}: {problem}", line=line, column=column, **place)

    def header_refusal(self, code: str, problem: str, **place: str) -> Refusal:
        if (line := self.header_line) is None:
            return Refusal(code, f"In the table, {problem}", **place)
        message = (
            f"{self.unit.capitalize()} {line}: {problem} Give each column its own name, in one row. "
            "If this row is not the header, send skip= or header=false."
        )
        return Refusal(code, message, line=line, **place)

    def refuse_duplicates(self, names: Collection[str]) -> None:
        """Refuse if one of `names` stands for more than one column."""
        for name, count in Counter(column.name for column in self.columns).items():
            if count > 1 and name in names:
                raise self.header_refusal(
                    "duplicate_column", f"{count} columns are named {show(name)}.", column=name
                )

    def find(self, names: Sequence[str], option: str) -> list[str]:
        """The columns that an option names. An item that is no column may be several, between commas."""
        if not names:
            return []
        known = [column.name for column in self.columns]
        whole = match([clean(name) for name in names], known)
        parts = [
            clean(part) for name in names for part in ([name] if clean(name) in whole else name.split(","))
        ]
        found = match(parts, known)
        for name in parts:
            if name not in found:
                message = f"{option}= names {show(name)}, but there is no such column. {suggest(name, known)}"
                raise Refusal("unknown_column", message, column=name, option=option)
        return [found[name] for name in parts]


def suggest(name: str, known: Sequence[str]) -> str:
    if close := get_close_matches(name[:100], [other[:100] for other in known], 1):
        return f"The nearest name is {show(close[0])}."
    listed = ", ".join(map(show, known[:8])) + (" and more" if len(known) > 8 else "")
    return f"The columns are {listed}." if known else "There are no columns."

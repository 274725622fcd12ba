"""What every format is read into: named columns whose types are not decided yet."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from ...errors import Refusal
from ..cells import clean, match_spellings, quote
from .column import RawColumn

ReadWarning = dict[str, Any]
"""A warning in an upload's answer."""


def make_warning(code: str, message: str, **place: str | int) -> ReadWarning:
    return {"code": code, "message": message, **place}


@dataclass
class RawTable:
    columns: Sequence[RawColumn]
    rows: int
    reading: dict[str, Any] = field(default_factory=dict)
    """How the file was read, for the upload's answer."""
    line_of: Callable[[int], int] = lambda row: row + 1
    """The number by which users know the row at an index."""
    unit: str = "row"
    """What users call the place that `line_of` numbers."""
    header_line: int | None = None
    target: str | None = None
    """The target that the file names."""
    warnings: list[ReadWarning] = field(default_factory=list)

    def column(self, name: str) -> RawColumn:
        return next(column for column in self.columns if column.name == name)

    def take(self, rows: np.ndarray) -> "RawTable":
        line_of = self.line_of
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, rows=len(rows), line_of=lambda row: line_of(int(rows[row])))

    def without(self, rows: np.ndarray) -> "RawTable":
        return self.take(np.delete(np.arange(self.rows), rows)) if len(rows) else self

    def leave_out(self, rows: np.ndarray) -> "RawTable":
        """Like `without`, for rows that users are told of."""
        count = self.reading.get("rows_left_out", 0) + len(rows)
        return replace(self.without(rows), reading=self.reading | {"rows_left_out": count})

    def refusal(self, code: str, row: int, column: str | None, problem: str, **place: str) -> Refusal:
        """A refusal whose message begins with the place of a row, or of a cell."""
        line = self.line_of(row)
        where = f"{self.unit.capitalize()} {line}"
        if column is None:
            return Refusal(code, f"{where}: {problem}", line=line, **place)
        return Refusal(code, f"{where}, column {quote(column)}: {problem}", line=line, column=column, **place)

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
        all_names = [column.name for column in self.columns]
        if len(set(all_names)) == len(all_names):
            return
        for name, count in Counter(all_names).items():
            if count > 1 and name in names:
                problem = f"{count} columns are named {quote(name)}."
                raise self.header_refusal("duplicate_column", problem, column=name)

    def find(self, names: Sequence[str], option: str) -> list[str]:
        """The columns that an option names. An item that is no column may be several, between commas."""
        if not names:
            return []
        known = [column.name for column in self.columns]
        whole = match_spellings([clean(name) for name in names], known)
        parts: list[str] = []
        for name in names:
            parts += [clean(name)] if clean(name) in whole else map(clean, name.split(","))
        found = match_spellings(parts, known)
        for name in parts:
            if name not in found:
                hint = suggest(name, known)
                message = f"{option}= names {quote(name)}, but there is no such column. {hint}"
                raise Refusal("unknown_column", message, column=name, option=option)
        return [found[name] for name in parts]


def suggest(name: str, known: Sequence[str], noun: str = "columns") -> str:
    if close := get_close_matches(name[:100], [other[:100] for other in known], 1):
        return f"The nearest name is {quote(close[0])}."
    listed = ", ".join(map(quote, known[:8])) + (" and more" if len(known) > 8 else "")
    return f"The {noun} are {listed}." if known else "There are no columns."

"""The encoded table that every other part works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from .cells import UNSEEN, case_variants, format_date, format_number

ColumnType = Literal["categorical", "numeric", "date"]
Task = Literal["classification", "regression"]


@dataclass(frozen=True)
class Conventions:
    """How a dataset's cells were read. Its trees carry this, to read new rows the same way.

    `read/new_cells.py` states the rules. It is stored, so each default is how older datasets were read.
    """

    missing: Sequence[str] = ()
    fold_case: bool = False
    decimal: str | None = None
    date_format: str | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    """By column, the unit that its numbers were written with, such as `$` or `kg`."""
    float32: Sequence[str] = ()
    """The columns that came in single precision."""
    delimiter: str | None = None
    decimal_is_assumed: bool = False
    """Whether cells such as 1.200 were read with a decimal point, though no cell or option said so."""


@dataclass(frozen=True, eq=False)
class Attribute:
    """What a tree knows of a column."""

    name: str
    type: ColumnType
    categories: Sequence[str] = ()

    @cached_property
    def positions(self) -> dict[str, int]:
        return {category: index for index, category in enumerate(self.categories)}


@dataclass(frozen=True, eq=False)
class Column:
    """A column as dense ranks.

    `values` holds each different value once, ascending: doubles, or strings in code-point order.
    `codes` gives each row's index into it, in the narrowest unsigned type; `len(values)` means missing.
    """

    name: str
    type: ColumnType
    values: np.ndarray
    codes: np.ndarray

    @cached_property
    def attribute(self) -> Attribute:
        return Attribute(self.name, self.type, self.values.tolist() if self.type == "categorical" else ())

    @cached_property
    def case_variants(self) -> list[list[str]]:
        """Each set of categories that differ only by case."""
        return case_variants(self.attribute.categories)

    def texts(self) -> list[str]:
        """The values as text."""
        if self.type == "categorical":
            return self.values.tolist()
        return list(map(format_date if self.type == "date" else format_number, self.values.tolist()))

    def cell_of_code(self, attribute: Attribute) -> np.ndarray:
        """The cell that each code, the missing one included, stands for under `attribute`."""
        if self.type != "categorical":
            return np.append(self.values, np.nan)
        if attribute is self.attribute:
            return np.append(np.arange(len(self.values)), np.nan)
        known = [attribute.positions.get(value, UNSEEN) for value in self.values.tolist()]
        return np.array([*known, np.nan])


@dataclass(frozen=True, eq=False)
class Table:
    """Columns in file order, the target among them. The target is never missing, nor a date."""

    columns: Sequence[Column]
    target: str
    conventions: Conventions = field(default_factory=Conventions)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def rows(self) -> int:
        return len(self.labels)

    @property
    def task(self) -> Task:
        return "classification" if self.by_name[self.target].type == "categorical" else "regression"

    @property
    def labels(self) -> np.ndarray:
        """Each row's code in the target column, which with classes is its index into `classes`."""
        return self.by_name[self.target].codes

    @cached_property
    def quantities(self) -> np.ndarray:
        """Each row's target, in regression. Only `conform` can leave it missing, as NaN."""
        return np.append(self.by_name[self.target].values, np.nan)[self.labels]

    @property
    def classes(self) -> Sequence[str]:
        """Empty in regression."""
        return self.by_name[self.target].attribute.categories

    def cells(self, attributes: Sequence[Attribute], rows: np.ndarray | None = None) -> np.ndarray:
        """Rows as a tree reads them: (attributes, rows) doubles.

        A cell is a number, a date, an index into the attribute's categories, UNSEEN, or NaN for missing.
        For a tree of another dataset, `conform` the table first.
        """
        cells = np.empty((len(attributes), self.rows if rows is None else len(rows)))
        for line, attribute in zip(cells, attributes, strict=True):
            column = self.by_name[attribute.name]
            codes = column.codes if rows is None else column.codes.take(rows)
            if column.type != "categorical" and len(codes) < len(column.values):
                # For a few rows, this spares a copy of all the values.
                line[:] = np.where(codes < len(column.values), column.values.take(codes, mode="clip"), np.nan)
            else:
                column.cell_of_code(attribute).take(codes, out=line, mode="clip")
        return cells

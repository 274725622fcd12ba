"""What a caller may say about a file, and how large a file may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..errors import Refusal, TooLarge
from .cells import ALWAYS_MISSING, clean, date_pattern
from .table import Task

_SEND_LESS = "Send fewer rows or columns."


@dataclass(frozen=True)
class ReadOptions:
    """Each option overrides one decision of the reader. None leaves the decision to it."""

    format: str | None = None
    target: str | None = None
    task: Task | None = None
    categorical: Sequence[str] = ()
    numeric: Sequence[str] = ()
    missing: Sequence[str] = ()
    delimiter: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip: int | None = None
    sheet: str | None = None
    fold_case: bool | None = None

    def __post_init__(self) -> None:
        if self.date_format:
            object.__setattr__(self, "date_format", date_pattern(self.date_format))

    @cached_property
    def markers(self) -> frozenset[str]:
        """Every text that means no value."""
        return ALWAYS_MISSING.union(map(clean, self.missing))


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 2 * 2**30
    columns: int = 10_000
    classes: int = 1_000
    cell_bytes: int = 64 * 2**10
    cells: int = 250_000_000
    """Rows times columns. A small Parquet file or a sparse sheet can stand for a huge table."""

    def check_bytes(self, size: int) -> None:
        if size > self.body_bytes:
            problem = f"The file, once unpacked, is over the limit of {self.body_bytes:,} bytes."
            raise TooLarge("body_too_large", f"{problem} {_SEND_LESS}")

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > self.columns:
            message = f"The table has {columns:,} columns, and the limit is {self.columns:,}. Leave some out."
            raise Refusal("too_many_columns", message)
        if rows * columns > self.cells:
            problem = f"{rows:,} rows of {columns:,} columns are over the limit of {self.cells:,} cells."
            raise TooLarge("too_many_cells", f"{problem} {_SEND_LESS}")

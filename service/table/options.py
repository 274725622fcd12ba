"""What a caller may say about a file, and how large a file may be."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import Refusal, TooLarge
from .cells.dates import date_pattern


@dataclass(frozen=True)
class ReadOptions:
    """Each option overrides one decision of the reader. None leaves the decision to it."""

    format: str | None = None
    target: str | None = None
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
    fold_case: bool = False

    def __post_init__(self) -> None:
        if self.date_format:
            object.__setattr__(self, "date_format", date_pattern(self.date_format))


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
            raise TooLarge(
                "body_too_large",
                f"The file, once unpacked, is over the limit of {self.body_bytes:,} bytes. "
                "Send fewer rows or columns.",
            )

    def check_shape(self, rows: int, columns: int) -> None:
        if columns > self.columns:
            raise Refusal(
                "too_many_columns",
                f"The table has {columns:,} columns, and the limit is {self.columns:,}. Leave some out.",
            )
        if rows * columns > self.cells:
            raise TooLarge(
                "too_many_cells",
                f"{rows:,} rows of {columns:,} columns are over the limit of {self.cells:,} cells. "
                "Send fewer rows or columns.",
            )

"""What the client needs of a frame, whichever library it is from."""

import sys
from typing import IO, Any, Protocol

from .classes import Target

PLAIN_NUMBER = r"^[+-]?[0-9]+(?:\.[0-9]+)?$"
SAMPLE_ROWS = 100
"""These first rows settle, for nearly every column of text, that it is not one of plain numbers."""


class Frame(Protocol):
    def __len__(self) -> int: ...

    def write(self, file: IO[bytes], numbered: bool) -> dict[str, Any]:
        """Writes the rows, and gives the options by which the service is to read them.

        `numbered` allows an extra column, which keeps a text format's reader from leaving out any row.
        """

    def last_column(self) -> str | None:
        """The default target."""

    def categorical_columns(self) -> list[str]:
        """The columns of text or categories that the service would otherwise read as numbers or dates."""

    def target(self, name: str) -> Target | None:
        """That column's different values, if the frame has it."""

    def blank_row(self) -> "Frame":
        """The same columns, with one row of missing values."""

    def read_predictions(self, csv: bytes, target: Target | None) -> Any:
        """The service's answer as a frame of the same library, with a row for each of this one's."""


def as_frame(rows: Any) -> Frame | None:
    """A library that is not loaded cannot have made the rows, so none is imported to find out."""
    if (pandas := sys.modules.get("pandas")) and isinstance(rows, pandas.DataFrame):
        from .pandas_frame import PandasFrame

        return PandasFrame(rows)
    if (polars := sys.modules.get("polars")) and isinstance(rows, polars.DataFrame | polars.LazyFrame):
        from .polars_frame import PolarsFrame

        return PolarsFrame(rows.collect() if isinstance(rows, polars.LazyFrame) else rows)
    return None

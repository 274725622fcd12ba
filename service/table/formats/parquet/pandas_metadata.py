"""What pandas notes in a file that Parquet itself cannot say."""

import re
from typing import Any, NamedTuple

import polars as pl
import pyarrow

from ...cells import clean
from ...raw import RawColumn
from .types import to_column

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")


def is_unnamed_index(name: str) -> bool:
    return bool(_UNNAMED_INDEX.fullmatch(name))


class PandasMetadata(NamedTuple):
    index_levels: list[Any]
    """For each level of the index, the name of its column, or else a range of which no cell is stored."""
    categorical: set[str]
    """Parquet declares only categories that are text."""

    @classmethod
    def of(cls, schema: pyarrow.Schema) -> "PandasMetadata":
        noted = schema.pandas_metadata or {}
        categorical = {
            column.get("field_name", column["name"])
            for column in noted.get("columns", ())
            if column["pandas_type"] == "categorical"
        }
        return cls(noted.get("index_columns", []), categorical)

    def range_index(self, rows: int, taken: list[str]) -> list[RawColumn]:
        """The index as a column, if it is a range with a name of its own that still fits the rows."""
        columns = []
        for level in self.index_levels:
            if isinstance(level, dict) and level["name"] is not None:
                name, bounds = clean(str(level["name"])), (level["start"], level["stop"], level["step"])
                if name not in taken and len(range(*bounds)) == rows:
                    columns.append(to_column(name, pl.int_range(*bounds, eager=True)))
        return columns

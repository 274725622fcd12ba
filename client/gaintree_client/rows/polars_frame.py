"""Polars frames. They travel as Parquet."""

from typing import IO, Any

import polars as pl

from .classes import Target, csv_class_values
from .frames import PLAIN_NUMBER, SAMPLE_ROWS


class PolarsFrame:
    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __len__(self) -> int:
        return len(self._frame)

    def write(self, file: IO[bytes], numbered: bool) -> dict[str, Any]:
        self._frame.write_parquet(file, compression="uncompressed", statistics=False)  # three times as fast
        return {"format": "parquet"}

    def last_column(self) -> str | None:
        return next(reversed(self._frame.columns), None)

    def categorical_columns(self) -> list[str]:
        return [cells.name for cells in self._frame if _is_numbers_as_text(cells.alias(""))]

    def target(self, name: str) -> Target | None:
        for cells in self._frame:
            if cells.name.strip() == name:
                return Target(cells.alias("").unique().drop_nulls().to_list(), cells.dtype)
        return None

    def blank_row(self) -> "PolarsFrame":
        return PolarsFrame(self._frame.clear(1))

    def read_predictions(self, csv: bytes, target: Target | None) -> pl.DataFrame:
        answer = pl.read_csv(csv, infer_schema=False).head(len(self))
        classes, dtype = csv_class_values(answer.columns, target)

        def convert(cells: pl.Series) -> pl.Series:
            if cells.name == "class":
                values = pl.Series(
                    list(classes.values()), dtype=dtype if isinstance(dtype, pl.DataType) else None
                )
                return values.gather(cells.cast(pl.Enum(list(classes))).to_physical()).alias("class")
            return cells if cells.name == "unseen" else cells.cast(pl.Float64)

        return pl.DataFrame([convert(cells) for cells in answer])


def _is_numbers_as_text(cells: pl.Series) -> bool:
    if cells.dtype != pl.String or cells.null_count() == len(cells):
        return False
    return all(part.str.contains(PLAIN_NUMBER).all() for part in (cells.head(SAMPLE_ROWS), cells))

"""The records of delimited text, parsed by Polars in the quickest way that is safe for them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl

from .... import memory
from ....threads import in_parallel, thread_map
from ...cells import MAX_EXACT
from ...footprint import NUMBER_BYTES, TEXT_BYTES, charge_cells
from ...raw import RawColumn, Source
from ...raw.header import find_blank_rows
from .chunks import join_chunks, split_into_chunks
from .prescan import count, prescan
from .records import read_records, rewrite

_SMALL_BYTES = 2**20
_COPIES_IN_REWRITING = 4


@dataclass
class CsvParser:
    """Parses the records below the header, which start after `skip` lines."""

    source: Source
    separator: str
    skip: int
    width: int
    na_is_null: bool
    is_aligned: bool = False
    """Whether runs of spaces separate the cells, which Polars cannot read."""
    rewritten: bytes | None = None

    def read(self, plain: dict[int, str]) -> tuple[list[RawColumn], int]:
        """The columns and their length.

        `plain` gives the columns to try as numbers, each with its marker of a missing value.
        """
        lines, has_leading_zeros, has_strict_quotes = prescan(self.source.data, self.separator)
        self.source.limits.check_shape(lines - self.skip, min(self.width, self.source.limits.columns))
        charge_cells(lines, self.width, NUMBER_BYTES)
        is_strict = has_strict_quotes and not self.is_aligned
        frame = self._try(plain, lines) if is_strict and plain and not has_leading_zeros else None
        texts = self.width if frame is None else self.width - len(plain)
        memory.charge(texts * (lines * (TEXT_BYTES - NUMBER_BYTES) + len(self.source.data) // self.width))
        if frame is None and is_strict:
            frame = self._try({})
        if frame is None:
            memory.charge(_COPIES_IN_REWRITING * len(self.source.data))
            self.rewritten = rewrite(self.source, self.separator, self.skip, self.width)
            frame = self._parse({})
        return in_parallel(self._column, frame.get_columns(), frame.height), frame.height

    def line_of(self, row: int) -> int:
        if b'"' not in self.source.data:
            return self.skip + row + 1
        records = read_records(self.source.data, self.separator, self.skip, self.width)
        return next(islice(records, row, None))[0]

    def confirm_blank(self, rows: np.ndarray) -> np.ndarray:
        """Of rows that have no value, those with nothing written. A row of NA must get its prediction."""
        tail = self.source.data[-1000:]
        blank_at_end = max(tail[len(tail.rstrip()) :].count(b"\n") - 1, 0)
        if self.source.wanted is None or len(rows) <= blank_at_end:
            return rows
        written = replace(self, na_is_null=False)._parse({})[rows]
        if self.width == 1:  # pandas writes "" where a blank line would be lost
            written = written.select(pl.all().replace("", "?"))
        return rows[find_blank_rows([RawColumn.of_text("", cells) for cells in written])]

    def find_short_line(self, rows: int, names: int) -> int | None:
        """The first line with fewer cells than `names`, which Polars fills up without a word."""
        data = self.source.data
        if len(data) > _SMALL_BYTES and count(data, self.separator) >= (rows + 1) * (names - 1):
            return None
        records = read_records(data, self.separator, self.skip, self.width)
        return next((line for line, cells in records if len(cells) < names and "".join(cells).strip()), None)

    def _try(self, plain: dict[int, str], most_rows: int = 0) -> pl.DataFrame | None:
        try:
            return self._parse(plain, most_rows)
        except pl.exceptions.PolarsError:
            return None

    def _parse(self, plain: dict[int, str], most_rows: int = 0) -> pl.DataFrame:
        """In chunks, so that Polars reuses a little memory. That saves a sixth of a large upload."""
        schema = {str(index): pl.Float64 if index in plain else pl.String for index in range(self.width)}
        markers = {str(index): marker for index, marker in plain.items() if marker}
        # Polars treats a first line differently from the rest, so each chunk gets the same one.
        header = self.separator.join(f'"{name}"' for name in schema).encode() + b"\n"

        def parse(chunk: memoryview) -> pl.DataFrame:
            nulls = "NA" if self.na_is_null else markers or None
            return pl.read_csv(header + chunk, separator=self.separator, schema=schema, null_values=nulls)

        data, skip = (self.source.data, self.skip) if self.rewritten is None else (self.rewritten, 0)
        chunks = split_into_chunks(data, skip, self.width)
        if len(chunks) == 1:
            return parse(chunks[0])
        return join_chunks(thread_map(parse, chunks, threads=2), schema, most_rows)

    @cached_property
    def _text(self) -> pl.DataFrame:
        return self._parse({})

    def _column(self, cells: pl.Series) -> RawColumn:
        name = cells.name
        if cells.dtype == pl.String:
            return RawColumn.of_text("", cells)
        numbers = cells.to_numpy()
        low, high = np.fmin.reduce(numbers, initial=0), np.fmax.reduce(numbers, initial=0)
        if max(-low, high) >= MAX_EXACT:
            return RawColumn.of_text("", self._text[name])  # an infinity, or perhaps a long code
        return RawColumn("", numbers, None, lambda: self._text[name])

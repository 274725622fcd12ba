"""Cutting delimited text between records, and joining what the chunks were parsed into."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from ...raw import Content
from .prescan import count

_CHUNK_BYTES = 2**22
_BYTES_A_COLUMN = 2**14
"""Each chunk costs something for each column, so a wide table has larger chunks."""


def split_into_chunks(data: Content, skip: int, width: int) -> list[memoryview]:
    """All that follows `skip` lines, cut between records. Its quotes must be strict."""

    def after_line(place: int) -> int:
        return data.find(b"\n", place) + 1 or len(data)

    start = 0
    for _ in range(skip):
        start = after_line(start)
    view, chunks = memoryview(data), []
    while (stop := after_line(start + max(_CHUNK_BYTES, _BYTES_A_COLUMN * width))) < len(data):
        is_in_quotes = data.find(b'"', start, stop) >= 0 and count(view[start:stop], '"') % 2
        while is_in_quotes and stop < len(data):  # on to the line with the closing quote
            earlier, quote = stop, data.find(b'"', stop)
            stop = after_line(quote) if quote >= 0 else len(data)
            is_in_quotes = data[earlier:stop].count(b'"') % 2 == 0
        chunks.append(view[start:stop])
        start = stop
    return [*chunks, view[start:]]


def join_chunks(frames: Iterable[pl.DataFrame], schema: Mapping[str, object], most_rows: int) -> pl.DataFrame:
    """Numbers move to one array as they come. Keeping every chunk would add a sixth to peak memory."""
    names = [name for name, dtype in schema.items() if dtype == pl.Float64]
    numbers, texts, rows = np.empty((len(names), most_rows)), [], 0
    for frame in frames:
        for column, name in zip(numbers, names, strict=True):
            parts = [part.to_numpy() for part in frame[name].get_chunks()]
            np.concatenate(parts, out=column[rows : rows + frame.height])
        texts.append(frame.drop(names))
        rows += frame.height
    columns = pl.concat(texts).to_dict() | dict(zip(names, numbers[:, :rows], strict=True))
    return pl.DataFrame({name: columns[name] for name in schema})

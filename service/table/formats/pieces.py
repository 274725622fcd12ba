"""Cutting delimited text between records, and joining what the pieces were parsed into."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from ..content import Content
from .survey import count

_PIECE_BYTES = 2**22
_BYTES_A_COLUMN = 2**14
"""Each piece costs something for each column, so a wide table has larger pieces."""


def cut_into_pieces(data: Content, skip: int, width: int) -> list[memoryview]:
    """All that follows `skip` lines, whose quotes must be strict."""

    def after_line(place: int) -> int:
        return data.find(b"\n", place) + 1 or len(data)

    start = 0
    for _ in range(skip):
        start = after_line(start)
    view, pieces = memoryview(data), []
    while (stop := after_line(start + max(_PIECE_BYTES, _BYTES_A_COLUMN * width))) < len(data):
        is_in_quotes = data.find(b'"', start, stop) >= 0 and count(view[start:stop], '"') % 2
        while is_in_quotes and stop < len(data):  # on to the line with the closing quote
            earlier, stop = stop, after_line(data.find(b'"', stop) % len(data))
            is_in_quotes = data[earlier:stop].count(b'"') % 2 == 0
        pieces.append(view[start:stop])
        start = stop
    return [*pieces, view[start:]]


def join_frames(frames: Iterable[pl.DataFrame], schema: Mapping[str, object], most_rows: int) -> pl.DataFrame:
    """The numbers move to one NumPy array as they come. That gets huge pages, which are quick to fill."""
    names = [name for name, dtype in schema.items() if dtype == pl.Float64]
    numbers, texts, rows = np.empty((len(names), most_rows)), [], 0
    for frame in frames:
        for line, name in zip(numbers, names, strict=True):
            chunks = [chunk.to_numpy() for chunk in frame[name].get_chunks()]
            np.concatenate(chunks, out=line[rows : rows + frame.height])
        texts.append(frame.drop(names))
        rows += frame.height
    columns = pl.concat(texts).to_dict() | dict(zip(names, numbers[:, :rows], strict=True))
    return pl.DataFrame({name: columns[name] for name in schema})

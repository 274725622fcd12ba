"""Cutting delimited text between records."""

from ...raw.source import Content
from .prescan import count

_CHUNK_BYTES = 2**22
_BYTES_A_COLUMN = 2**14
"""Each chunk costs something for each column, so a wide table has larger chunks."""


def split_into_chunks(data: Content, skip: int, width: int) -> list[memoryview]:
    """All that follows `skip` lines, whose quotes must be strict."""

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

"""One quick pass over delimited text, to learn which way of parsing it is safe."""

from typing import NamedTuple

import numpy as np

from ..threads import in_parallel

_BLOCK_BYTES = 2**19
_BYTES_A_ROW = 200
_QUOTE, _LINE_END, _RETURN, _ZERO = b'"\n\r0'


class Survey(NamedTuple):
    lines: int
    has_leading_zeros: bool
    """Whether any cell starts with a zero and another digit."""
    has_strict_quotes: bool
    """Whether quotes only enclose whole cells, or are doubled inside such cells."""


def survey(data: bytes, separator: str) -> Survey:
    is_edge = np.zeros(256, bool)
    is_edge[[ord(separator), _QUOTE, _LINE_END, _RETURN]] = True

    def look(start: int) -> tuple[int, bool, int, list[bool]]:
        before, stop = data[start - 1 : start] or b"\n", start + _BLOCK_BYTES
        window = np.frombuffer(
            b"".join([before, memoryview(data)[start:stop], data[stop : stop + 1] or b"\n"]), np.uint8
        )
        previous, block, following = window[:-2], window[1:-1], window[2:]
        starts_cell = (previous == _LINE_END) | (previous == ord(separator)) | (previous == _QUOTE)
        has_zeros = (starts_cell & (block == _ZERO) & (following - _ZERO < 10)).any()
        quotes = np.flatnonzero(block == _QUOTE)
        opens, closes = is_edge[previous[quotes]], is_edge[following[quotes]]
        # The block may start outside a quoted cell or inside one. Only the earlier blocks can tell.
        is_strict = [bool(opens[inside::2].all() and closes[1 - inside :: 2].all()) for inside in (0, 1)]
        return int(np.count_nonzero(block == _LINE_END)), has_zeros, len(quotes), is_strict

    lines, has_zeros, quotes, is_strict = int(not data.endswith(b"\n")), False, 0, True
    for found in in_parallel(look, range(0, len(data), _BLOCK_BYTES), len(data) // _BYTES_A_ROW):
        lines += found[0]
        has_zeros |= found[1]
        is_strict &= found[3][quotes % 2]
        quotes += found[2]
    return Survey(lines, has_zeros, is_strict and quotes % 2 == 0)

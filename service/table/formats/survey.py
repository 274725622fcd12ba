"""One quick pass over delimited text, to learn which way of parsing it is safe."""

from typing import NamedTuple

import numpy as np

from ...kernels import kernel
from ..content import Content
from ..threads import in_parallel

_BLOCK_BYTES = 2**21
_BYTES_A_ROW = 200
_QUOTE, _LINE_END, _RETURN, _POINT, _ZERO, _NINE = b'"\n\r.09'
_IS_SPACE = np.isin(np.arange(256), list(b" \t"))


class Survey(NamedTuple):
    lines: int
    has_leading_zeros: bool
    """Whether any cell starts with a zero and another digit, perhaps after spaces."""
    has_strict_quotes: bool
    """Whether quotes only enclose whole cells, or are doubled inside such cells."""


def survey(data: Content, separator: str) -> Survey:
    everything = np.frombuffer(data, np.uint8)
    is_edge = np.zeros(256, bool)
    is_edge[[ord(separator), _QUOTE, _LINE_END, _RETURN]] = True

    def any_starts_cell(places: np.ndarray) -> bool:
        """Polars skips spaces before a number. The one in 2024-01-05 09:30 follows no edge."""
        before, earlier = (everything.take(places - back, mode="clip") for back in (1, 2))
        is_padded = _IS_SPACE[before] & (is_edge | _IS_SPACE)[earlier]
        return bool((is_edge[before] | is_padded | (places == 0)).any())

    def look(start: int) -> tuple[int, bool, int, list[bool]]:
        stop = start + _BLOCK_BYTES
        window = everything[max(start - 1, 0) : stop + 1]
        if start == 0 or stop >= len(data):  # the file's ends count as line ends
            window = np.pad(window, (int(start == 0), int(stop >= len(data))), constant_values=_LINE_END)
        previous, block, following = window[:-2], window[1:-1], window[2:]
        window.flags.writeable = False  # or the kernel would be compiled twice
        lines = _scan(window, zeros := np.empty(len(block), bool))
        has_zeros = zeros.any() and any_starts_cell(start + np.flatnonzero(zeros))
        quotes = np.flatnonzero(block == _QUOTE) if data.find(b'"', start, stop) >= 0 else np.empty(0, int)
        opens, closes = is_edge[previous[quotes]], is_edge[following[quotes]]
        # The block may start outside a quoted cell or inside one. Only the earlier blocks can tell.
        is_strict = [bool(opens[inside::2].all() and closes[1 - inside :: 2].all()) for inside in (0, 1)]
        return lines, bool(has_zeros), len(quotes), is_strict

    lines, has_zeros, quotes, is_strict = int(data[-1:] != b"\n"), False, 0, True
    blocks = in_parallel(look, range(0, len(data), _BLOCK_BYTES), len(data) // _BYTES_A_ROW)
    for its_lines, its_zeros, its_quotes, is_strict_from in blocks:
        is_strict &= is_strict_from[quotes % 2]
        lines, has_zeros, quotes = lines + its_lines, has_zeros or its_zeros, quotes + its_quotes
    return Survey(lines, has_zeros, is_strict and quotes % 2 == 0)


@kernel
def _scan(window: np.ndarray, zeros: np.ndarray) -> int:
    """The line ends between the window's first and last bytes. Marks each zero that leads more digits."""
    lines = np.int32(0)
    for place in range(len(zeros)):
        previous, byte, following = window[place], window[place + 1], window[place + 2]
        is_inside_number = (previous >= _POINT) & (previous <= _NINE)
        zeros[place] = (byte == _ZERO) & (following >= _ZERO) & (following <= _NINE) & ~is_inside_number
        lines = np.int32(lines + (byte == _LINE_END))
    return int(lines)


def count(data: Content | memoryview, character: str) -> int:
    blocks = np.array_split(np.frombuffer(data, np.uint8), len(data) // _BLOCK_BYTES + 1)
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)

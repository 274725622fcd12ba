"""A quick look over delimited text, to learn which way of parsing it is safe."""

from typing import NamedTuple

import numpy as np

from ....kernels import kernel
from ....threads import in_parallel
from ...raw import Content

_BLOCK_BYTES = 2**21
_BYTES_A_ROW = 200
_QUOTE, _LINE_END, _RETURN, _POINT, _ZERO, _NINE = b'"\n\r.09'
_IS_SPACE = np.isin(np.arange(256), list(b" \t"))


class Prescan(NamedTuple):
    lines: int
    has_leading_zeros: bool
    """Whether any cell starts with a zero and another digit, perhaps after spaces."""
    has_strict_quotes: bool
    """Whether quotes only enclose whole cells, or are doubled inside such cells."""


def prescan(data: Content, separator: str) -> Prescan:
    is_edge = np.zeros(256, bool)
    is_edge[[ord(separator), _QUOTE, _LINE_END, _RETURN]] = True

    def scan(start: int) -> tuple[int, bool]:
        window = _window(data, start)
        is_zero = np.empty(len(window) - 3, bool)
        line_ends = _scan_block(window, is_zero)
        # Polars skips spaces before a number. The zero in 2024-01-05 09:30 follows no edge.
        zeros = np.flatnonzero(is_zero) + 2
        previous, earlier = window[zeros - 1], window[zeros - 2]
        is_padded = _IS_SPACE[previous] & (is_edge | _IS_SPACE)[earlier]
        return line_ends, bool((is_edge[previous] | is_padded).any())

    starts = range(0, len(data), _BLOCK_BYTES)
    line_ends, zeros = zip(*in_parallel(scan, starts, len(data) // _BYTES_A_ROW), strict=True)
    lines = sum(line_ends) + (0 if data[-1:] == b"\n" else 1)
    return Prescan(lines, any(zeros), b'"' not in data or _has_strict_quotes(data, is_edge))


def warm_up() -> None:
    """Compile the kernel, or load it. With no thread and no work for Polars, so the process may fork."""
    prescan(b"x,y\n", ",")


def _window(data: Content, start: int) -> np.ndarray:
    """A block, with the two bytes before it and the one after. Line ends stand in past the file's ends."""
    stop = start + _BLOCK_BYTES + 1
    window = np.frombuffer(data, np.uint8)[max(start - 2, 0) : stop]
    padding = max(2 - start, 0), int(stop > len(data))
    if any(padding):
        window = np.pad(window, padding, constant_values=_LINE_END)
        window.flags.writeable = False  # like the file's own bytes, or the kernel would be compiled twice
    return window


def _has_strict_quotes(data: Content, is_edge: np.ndarray) -> bool:
    """Quotes take turns to open and to close. A doubled one closes and at once opens again."""
    is_open = 0
    for start in range(0, len(data), _BLOCK_BYTES):
        window = _window(data, start)
        quotes = np.flatnonzero(window[2:-1] == _QUOTE) + 2
        opening, closing = quotes[is_open::2], quotes[1 - is_open :: 2]
        if not (is_edge[window[opening - 1]].all() and is_edge[window[closing + 1]].all()):
            return False
        is_open = (is_open + len(quotes)) % 2
    return not is_open


@kernel
def _scan_block(window: np.ndarray, is_zero: np.ndarray) -> int:
    """Counts the block's line ends, and marks each zero that starts a run of digits.

    With no branch the loop is vectorised. NumPy would add a tenth to a large upload.
    """
    line_ends = np.int32(0)
    for place in range(len(is_zero)):
        previous, byte, following = window[place + 1], window[place + 2], window[place + 3]
        is_in_number = (previous >= _POINT) & (previous <= _NINE)
        is_zero[place] = (byte == _ZERO) & (following >= _ZERO) & (following <= _NINE) & ~is_in_number
        line_ends = np.int32(line_ends + (byte == _LINE_END))
    return int(line_ends)


def count(data: Content | memoryview, character: str) -> int:
    blocks = np.array_split(np.frombuffer(data, np.uint8), len(data) // _BLOCK_BYTES + 1)
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)

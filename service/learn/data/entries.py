"""An entry packs a value's code, a label and a position into one 64-bit word, so words sort by value.

A *sample* is an entry with no code, whose position is a row of the table. In a sorted column, the position
of an entry is the index of its sample among the samples of its node.
"""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined

POSITION_BITS, LABEL_BITS = 26, 11
CODE_SHIFT = POSITION_BITS + LABEL_BITS
POSITION_MASK, LABEL_MASK = 2**POSITION_BITS - 1, 2**LABEL_BITS - 1
NO_CUT = -1
"""In place of the index of the entry that a cut follows."""


class SortedEntries(NamedTuple):
    """One attribute at one node, ready to be cut in two. Missing values come last."""

    entries: np.ndarray
    weights: np.ndarray  # by position
    position_mask: int  # 0 if all weights are equal, which keeps their look-ups in the cache
    missing_code: int
    categories: int  # how many categories were put in order; 0 for numbers and dates


class CutRange(NamedTuple):
    """The entries after which a cut leaves enough weight on both sides."""

    start: int
    end: int
    cuts: int  # how many of those entries are the last of their value


@inlined
def pack(code: int, label: int, position: int) -> int:
    return code << CODE_SHIFT | label << POSITION_BITS | position


@inlined
def code_of(entry: int) -> int:
    return entry >> CODE_SHIFT


@inlined
def label_of(entry: int) -> int:
    return entry >> POSITION_BITS & LABEL_MASK


@inlined
def position_of(entry: int) -> int:
    return entry & POSITION_MASK


@inlined
def with_position(entry: int, position: int) -> int:
    return entry & ~POSITION_MASK | position


@inlined
def weight_of(column: SortedEntries, entry: int) -> float:
    return column.weights[np.uint64(entry & column.position_mask)]

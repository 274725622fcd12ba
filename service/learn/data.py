"""A table laid out for the kernels. It is made once, and shared by every fold and criterion.

A column with few values is *tallied*: each node counts its values by class, in one pass over row-major codes.
A column with many is *sorted* once, and each split keeps its entries in order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..errors import Refusal
from ..kernels import inlined, kernel
from ..table import Column, Table
from ..tree import HIGHEST, offsets
from .entropy import tabulate_xlogx

# An entry packs a code, a class and a position into one word, which sorts by code.
POSITION_BITS, LABEL_BITS = 26, 11
CODE_SHIFT = POSITION_BITS + LABEL_BITS
POSITION_MASK, LABEL_MASK = 2**POSITION_BITS - 1, 2**LABEL_BITS - 1

BLOCK = 32
"""Columns tallied in one pass: one cache line of each row."""
# A tallied column has at most so many values, so that a block's lines count in 16 bits, and values × classes.
MOST_LINES, MOST_TALLIES = 2**16 // BLOCK - 1, 8192
ALWAYS_TALLIED = 32

COLUMN = np.dtype(
    [
        ("size", np.int64),  # the number of values, which is also the code of a missing one
        ("slot", np.int64),  # its place in `tallied_codes` or `sorted_codes`
        ("first_line", np.int64),  # where a tallied column begins in its block's histogram
        ("first_value", np.int64),  # where its values and its missing code begin in `values`
        ("numeric", np.bool_),
        ("sorted", np.bool_),
        ("has_missing", np.bool_),
    ],
    align=True,
)


class Data(NamedTuple):
    columns: np.ndarray  # (attributes,) COLUMN
    tallied: np.ndarray  # the attribute in each slot
    sorted: np.ndarray
    tallied_codes: np.ndarray  # (rows, slots) uint16, each plus its column's first line
    sorted_codes: np.ndarray  # (slots, rows) uint32
    values: np.ndarray  # of every attribute, end to end; only those of numbers and dates are filled in
    widest: int  # the most categories of an attribute
    xlogx: np.ndarray


def lay_out(table: Table, columns: Sequence[Column]) -> Data:
    rows, classes = table.rows, len(table.classes)
    if rows > POSITION_MASK or classes > LABEL_MASK:
        raise Refusal(
            "table_too_large",
            f"A tree is built from {POSITION_MASK:,} rows and {LABEL_MASK:,} classes at most.",
        )
    for column in columns:
        if column.type == "categorical" and (len(column.values) + 1) * classes > POSITION_MASK:
            message = (
                f"{column.name!r} has {len(column.values):,} categories, which is too many to count by "
                f"{classes:,} classes. Leave the column out, or list it under the option ignore."
            )
            raise Refusal("table_too_large", message, column=column.name)
    layout = np.zeros(len(columns), COLUMN)
    layout["size"] = sizes = np.array([len(column.values) for column in columns], np.int64)
    layout["numeric"] = [column.type != "categorical" for column in columns]
    layout["has_missing"] = [column.codes.max() == len(column.values) for column in columns]
    layout["sorted"] = sizes > max(ALWAYS_TALLIED, min(MOST_LINES, MOST_TALLIES // classes, rows // 8))
    starts = offsets(sizes + 1)
    layout["first_value"] = starts[:-1]
    tallied, in_order = np.flatnonzero(~layout["sorted"]), np.flatnonzero(layout["sorted"])
    layout["slot"][tallied], layout["slot"][in_order] = range(len(tallied)), range(len(in_order))
    lines = offsets(sizes[tallied] + 1)[:-1]
    layout["first_line"][tallied] = first_lines = lines - lines[np.arange(len(tallied)) // BLOCK * BLOCK]

    values = np.empty(starts[-1])
    for column, start in zip(columns, starts, strict=False):
        if column.type != "categorical":
            values[start : start + len(column.values)] = column.values
            values[start + len(column.values)] = HIGHEST[column.type]
    by_column = np.array([columns[index].codes for index in tallied.tolist()], np.uint16).reshape(-1, rows)
    by_row = np.empty((rows, len(tallied)), np.uint16)
    _transpose(by_column, first_lines, by_row)
    sorted_codes = np.array([columns[index].codes for index in in_order.tolist()], np.uint32).reshape(
        -1, rows
    )
    widest = int(sizes[~layout["numeric"]].max(initial=0))
    return Data(layout, tallied, in_order, by_row, sorted_codes, values, widest, tabulate_xlogx(rows))


@kernel
def _transpose(by_column: np.ndarray, first_lines: np.ndarray, by_row: np.ndarray) -> None:
    for start in range(0, len(by_row), 256):
        block = by_row[start : start + 256]
        for slot in range(len(by_column)):
            codes = by_column[slot, start : start + 256]
            for row in range(len(block)):
                block[row, slot] = codes[row] + first_lines[slot]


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
def codes_of(data: Data, attribute: int, members: np.ndarray, codes: np.ndarray) -> None:
    """Look up one attribute for some rows."""
    slot, first_line = np.uint64(data.columns[attribute].slot), data.columns[attribute].first_line
    if data.columns[attribute].sorted:
        for index in range(len(members)):
            codes[index] = data.sorted_codes[slot, position_of(members[index])]
    else:
        for index in range(len(members)):
            codes[index] = data.tallied_codes[position_of(members[index]), slot] - first_line


@kernel
def mark_present(data: Data, members: np.ndarray, present: np.ndarray) -> None:
    """Mark, beside `data.values`, the codes that these rows hold."""
    for attribute in range(len(data.columns)):
        column = data.columns[attribute]
        marks, unmarked = present[column.first_value :], column.size + column.has_missing
        for member in members:
            row = position_of(member)
            if column.sorted:
                code = np.int64(data.sorted_codes[column.slot, row])
            else:
                code = data.tallied_codes[row, column.slot] - column.first_line
            unmarked -= not marks[code]
            marks[code] = True
            if not unmarked:
                break


@kernel
def fill_entries(codes: np.ndarray, members: np.ndarray, entries: np.ndarray) -> None:
    for position in range(len(members)):
        entries[position] = pack(codes[position_of(members[position])], label_of(members[position]), position)

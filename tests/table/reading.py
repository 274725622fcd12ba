"""Short ways to read a file in a test."""

import io

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.table import UNSEEN, Limits, ReadOptions, read_rows, read_table, table_as_records


def stream(file):
    return io.BytesIO(file.encode() if isinstance(file, str) else file)


def read(file, limits=Limits(), **options):
    return read_table(stream(file), ReadOptions(**options), limits)


def refusal(file, limits=Limits(), **options):
    with pytest.raises(Refusal) as caught:
        read(file, limits, **options)
    return caught.value


def columns(file, **options):
    """Each column's cells, as the service shows them."""
    table = read(file, **options).table
    rows = table_as_records(table, 0, table.rows)
    return {name: [row[name] for row in rows] for name in table.by_name}


def warnings(file, **options):
    return {warning["code"]: warning for warning in read(file, **options).warnings}


def one_column(cells, separator=";"):
    """A file with these cells in a column x, and a target y."""
    return f"x{separator}y\n" + "".join(
        f"{cell}{separator}{'ab'[row % 2]}\n" for row, cell in enumerate(cells)
    )


def attributes_of(table):
    return [column.attribute for column in table.columns if column.name != table.target]


def new_cells(table, file, keep=(), **options):
    return read_rows(
        stream(file), ReadOptions(**options), Limits(), attributes_of(table), table.conventions, keep
    )


def new_rows(table, file, **options):
    """The rows that a tree of `table` would see in the file."""

    def shown(cell, attribute):
        if np.isnan(cell):
            return None
        if attribute.type != "categorical":
            return cell
        return "(unseen)" if cell == UNSEEN else attribute.categories[int(cell)]

    cells, _ = new_cells(table, file, **options)
    return [list(map(shown, row, attributes_of(table))) for row in cells.T.tolist()]

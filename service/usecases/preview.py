"""Looking at a file before it is stored, so that a wrong reading leaves nothing behind."""

from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from .. import learn
from ..errors import Refusal
from ..table import (
    Changes,
    ReadOptions,
    Upload,
    describe,
    make_version,
    match_names,
    read_rows,
    read_table,
    table_as_records,
)
from ..table.formats import read_raw_table
from ..table.raw import Source, read_content
from ..tree import Tree
from . import datasets
from .backend import Backend, Document

SAMPLE_ROWS = 5


def describe_file(backend: Backend, file: BinaryIO, options: ReadOptions, drop: Sequence[str]) -> Document:
    """What a dataset of this file would say of itself, and a `sample` of its rows. `drop` is still shown."""
    upload = _read(backend, file, options, drop)
    return describe(upload.table) | {
        "reading": upload.reading,
        "warnings": [warning for warning in upload.warnings if warning.get("column") not in drop],
        "sample": table_as_records(upload.table, 0, SAMPLE_ROWS),
    }


def first_cells(backend: Backend, file: BinaryIO, options: ReadOptions) -> dict[str, list[str | None]]:
    """The first rows as text, by column. A file has them even if its target or a cell is refused."""
    table = read_raw_table(Source(read_content(file, backend.limits), options, backend.limits))
    first = table.take(np.arange(min(table.rows, SAMPLE_ROWS)))
    return {column.name: column.as_text().to_list() for column in first.columns if column.name}


def gains(backend: Backend, file: BinaryIO, options: ReadOptions, drop: Sequence[str]) -> Document:
    return learn.gain_table(_read_without(backend, file, options, drop).table)


def save(
    backend: Backend, file: BinaryIO, options: ReadOptions, drop: Sequence[str], name: str | None
) -> Document:
    """Stores the file as a dataset, without the columns in `drop`."""
    return datasets.store(backend, _read_without(backend, file, options, drop), None, name=name)


def save_as_test(
    backend: Backend, file: BinaryIO, options: ReadOptions, trees: Sequence[Tree], name: str | None
) -> Document:
    """Stores the file with the trees' target and categorical columns, so that codes keep their zeros."""
    first, inputs = trees[0], {each.name: each for tree in trees for each in tree.inputs}
    if not match_names([first.target], first_cells(backend, file, options)):
        message = f"The file has no column {first.target!r}, which holds the right answers."
        raise Refusal("dataset_does_not_fit", message, option="file")
    # What the trees could not read is refused now, while nothing is stored.
    read_rows(file, options, backend.limits, list(inputs.values()), first.conventions)
    categorical = [each.name for each in inputs.values() if each.type == "categorical"]
    options = replace(options, target=first.target, task=first.task, categorical=categorical)
    return datasets.upload(backend, file, options, name=name)


def _read(backend: Backend, file: BinaryIO, options: ReadOptions, drop: Sequence[str]) -> Upload:
    """Columns to be left out are read as categories, since no cell is refused as one."""
    return read_table(file, replace(options, categorical=[*options.categorical, *drop]), backend.limits)


def _read_without(backend: Backend, file: BinaryIO, options: ReadOptions, drop: Sequence[str]) -> Upload:
    whole = _read(backend, file, options, drop)
    if not drop:
        return whole
    table = make_version(whole, None, changes=Changes(drop), limits=backend.limits).table
    warnings = [warning for warning in whole.warnings if warning.get("column") not in drop]
    return Upload(table, warnings, whole.reading)

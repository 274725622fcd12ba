"""From an uploaded file to a table."""

from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from ...errors import Refusal
from ...threads import in_parallel
from ..cells import clean
from ..encode import encode_categories, encode_numbers, merge_values, same_values
from ..footprint import charge_distinct_texts
from ..formats import read_raw_table
from ..infer.column_type import refuse_second_header
from ..infer.columns import infer_types, settle_types
from ..options import Limits, ReadOptions
from ..raw import RawColumn, RawTable, ReadWarning, Source, make_warning, read_content
from ..raw.non_data import ends_with_totals, leave_out_totals
from ..table import Column, Table
from .header_check import check_header
from .target import (
    check_classes,
    find_target,
    given_types,
    infer_target_type,
    keep_rows_with_target,
    lacks_quantity,
)
from .warnings import column_warnings


@dataclass(frozen=True)
class Upload:
    table: Table
    warnings: list[ReadWarning]
    reading: dict[str, Any]
    """How the file was read: its format, separator, decimal mark, and what was left out."""


def read_table(body: BinaryIO, options: ReadOptions = ReadOptions(), limits: Limits = Limits()) -> Upload:
    raw_table = read_raw_table(Source(read_content(body, limits), options, limits))
    if ends_with_totals(raw_table):
        raw_table = leave_out_totals(raw_table)
    return make_table(_name_every_column(raw_table), options, limits)


def make_table(raw_table: RawTable, options: ReadOptions, limits: Limits = Limits()) -> Upload:
    """From named columns, which need not come from a file. A column keeps the type that it declares."""
    merged: set[str] = set()

    def encode_text(raw: RawColumn, is_target: bool = False) -> Column:
        column = encode_categories(raw.name, raw.as_text(), options.markers, bool(options.fold_case))
        if raw_table.target:  # a dataset's own download, whose spellings are settled
            groups = same_values(column, bool(options.fold_case), are_classes=False)
        else:
            groups = same_values(column, options.fold_case, is_target)
        if groups:
            merged.add(raw.name)
        return merge_values(column, groups)

    target = find_target(raw_table, options)
    given = given_types(raw_table, options, target)
    if target not in given:
        given[target] = infer_target_type(raw_table, target, options)
    classes = None
    if given[target] == "numeric":
        is_absent = lacks_quantity(raw_table.column(target), options)
    else:
        charge_distinct_texts([raw_table.column(target)], raw_table.rows)
        classes = encode_text(raw_table.column(target), is_target=True)
        is_absent = classes.codes == len(classes.values)
        classes = replace(classes, codes=classes.codes[~is_absent])
        check_classes(classes, limits)
    raw_table = keep_rows_with_target(raw_table, target, is_absent)

    inferences = infer_types(raw_table, given, options)
    refuse_second_header(inferences, raw_table.column(target), raw_table)
    parsed, conventions = settle_types(inferences, raw_table, options)
    conventions = replace(
        conventions,
        missing=tuple(map(clean, options.missing)),
        fold_case=bool(options.fold_case),
        delimiter=raw_table.reading.get("delimiter"),
    )

    texts = [raw for raw in raw_table.columns if raw.name not in parsed and raw.name != target]
    charge_distinct_texts(texts, raw_table.rows)

    def encode(raw: RawColumn) -> Column:
        if classes and raw.name == target:
            return classes
        if raw.name in parsed:
            return encode_numbers(raw.name, parsed[raw.name].cells, parsed[raw.name].type)
        column = encode_text(raw)
        if len(column.values) or raw.declared == "categorical":
            return column
        return encode_numbers(raw.name, np.full(raw_table.rows, np.nan))

    table = Table(in_parallel(encode, raw_table.columns, raw_table.rows), target, conventions)
    warnings = list(raw_table.warnings)
    if raw_table.header_line and options.header is None:
        warnings += check_header(table, raw_table.header_line)
    for column in table.columns:
        warnings += column_warnings(column, table)
    reading = raw_table.reading | {
        "decimal": conventions.decimal,
        "date_format": conventions.date_format,
        "units": conventions.units,
        "merged": [name for name in table.by_name if name in merged],
    }
    return Upload(table, warnings, reading)


def _name_every_column(raw_table: RawTable) -> RawTable:
    """The table without its row index, if it has one."""
    columns = list(raw_table.columns)
    if columns and not columns[0].name:
        index = columns[0]
        if index.count_distinct() == raw_table.rows:
            del columns[0]
            message = "The first column has no name and no repeats, so it was left out as a row index."
            raw_table.warnings.append(make_warning("index_left_out", message))
        else:
            columns[0] = replace(index, name="column_1")
            message = 'The first column has no name, so it is called "column_1".'
            raw_table.warnings.append(make_warning("unnamed_column", message, column="column_1"))
    raw_table = replace(raw_table, columns=columns)
    names = [column.name for column in columns]
    if "" in names:
        problem = f"column {names.index('') + 1} has values but no name."
        raise raw_table.header_refusal("unnamed_column", problem)
    raw_table.refuse_duplicates(names)
    if len(columns) < 2:
        message = "The table needs a target and at least one other column."
        if "delimiter" not in raw_table.reading:
            raise Refusal("single_column", message)
        message += " If there are more, name what separates them, like delimiter=space or delimiter=tab."
        raise Refusal("single_column", message, option="delimiter")
    return raw_table

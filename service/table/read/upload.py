"""From an uploaded file to a table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from ...errors import Refusal
from ...threads import in_parallel
from ..cells import clean, is_one_word, number_variants
from ..encode import encode_categories, encode_numbers, merge_values
from ..formats import read_raw_table
from ..infer.ambiguity import resolve_ambiguity
from ..infer.column_type import Inference, check_invalid_cells, infer_type, refuse_second_header
from ..options import Limits, ReadOptions
from ..raw import RawColumn, RawTable, ReadWarning, Source, make_warning, read_content
from ..raw.non_data import ends_with_totals
from ..table import Column, ColumnType, Table
from .header_check import check_header
from .target import check_classes, find_target, given_types, keep_rows_with_target, lacks_quantity
from .warnings import column_warnings


@dataclass(frozen=True)
class Upload:
    table: Table
    warnings: list[ReadWarning]
    reading: dict[str, Any]
    """How the file was read: its format, separator, decimal mark, and what was left out."""


def read_table(body: BinaryIO, options: ReadOptions = ReadOptions(), limits: Limits = Limits()) -> Upload:
    raw_table = read_raw_table(Source(read_content(body, limits), options, limits))
    raw_table = _name_every_column(_without_totals(raw_table))
    merged: set[str] = set()

    def encode_text(raw: RawColumn, is_target: bool = False) -> Column:
        column = encode_categories(raw.name, raw.as_text(), options.markers, bool(options.fold_case))
        if groups := _find_same_values(column, options.fold_case, is_target, raw_table):
            merged.add(raw.name)
            return merge_values(column, groups)
        return column

    target = find_target(raw_table, options)
    given = given_types(raw_table, options, target)
    classes = None
    if given.setdefault(target, "categorical") == "numeric":
        is_absent = lacks_quantity(raw_table.column(target), options)
    else:
        classes = encode_text(raw_table.column(target), is_target=True)
        is_absent = classes.codes == len(classes.values)
        classes = replace(classes, codes=classes.codes[~is_absent])
        check_classes(classes, limits)
    raw_table = keep_rows_with_target(raw_table, target, is_absent)
    inferences = _infer_types(raw_table, options, given, target)
    warnings = list(raw_table.warnings)
    for inference in inferences:
        warnings += check_invalid_cells(inference, raw_table)
    valid = [each.parsed for each in inferences if each.parsed and not len(each.parsed.invalid_rows)]
    resolved, conventions = resolve_ambiguity(valid, raw_table, options)
    conventions = replace(
        conventions,
        missing=tuple(map(clean, options.missing)),
        fold_case=bool(options.fold_case),
        delimiter=raw_table.reading.get("delimiter"),
        units={column.raw.name: column.unit for column in resolved if column.unit},
        float32=tuple(column.raw.name for column in resolved if column.raw.is_float32),
    )
    parsed = {column.raw.name: column for column in resolved}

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


def _without_totals(raw_table: RawTable) -> RawTable:
    has_totals = ends_with_totals(raw_table)
    raw_table.reading["rows_left_out"] = int(has_totals)
    if not has_totals:
        return raw_table
    line = raw_table.line_of(raw_table.rows - 1)
    message = f"{raw_table.unit.capitalize()} {line} holds totals, so it was left out."
    raw_table.warnings.append(make_warning("totals_row", message, line=line))
    return raw_table.take(np.arange(raw_table.rows - 1))


def _find_same_values(
    column: Column, fold_case: bool | None, is_target: bool, raw_table: RawTable
) -> list[list[str]]:
    """Each set of spellings that are one value: Yes and yes, and among classes also 1 and 1.0."""
    groups = column.case_variants if fold_case else []
    if raw_table.target:  # a dataset's own download, whose spellings are settled
        return groups
    if fold_case is None:
        groups = list(filter(is_one_word, column.case_variants))
    return groups + (number_variants(column.attribute.categories) if is_target else [])


def _infer_types(
    raw_table: RawTable, options: ReadOptions, given: Mapping[str, ColumnType], target: str
) -> list[Inference]:
    def infer(raw: RawColumn) -> Inference:
        return infer_type(raw, given.get(raw.name, raw.declared), options.markers, options.date_format)

    inferences = in_parallel(infer, raw_table.columns, raw_table.rows)
    refuse_second_header(inferences, raw_table.column(target), raw_table)
    return inferences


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

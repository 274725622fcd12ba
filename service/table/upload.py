"""From an uploaded file to a table."""

from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from ..errors import Refusal
from .advice import advise, advise_on_header
from .content import read_content
from .formats import read_sheet
from .guess import Guess, guess, judge_strays, refuse_second_header
from .options import Limits, ReadOptions
from .ranks import rank_numbers
from .scalars import settle
from .sheet import Notice, RawColumn, Sheet, Source, notice
from .table import Column, ColumnType, Conventions, Table
from .threads import in_parallel
from .words import ALWAYS_MISSING, clean, read_words, show

_MANY_CLASSES = 100


@dataclass(frozen=True)
class Upload:
    table: Table
    warnings: list[Notice]
    reading: dict[str, Any]
    """How the file was read: its format, separator, decimal mark, and what was left out."""


def read_table(body: BinaryIO, options: ReadOptions = ReadOptions(), limits: Limits = Limits()) -> Upload:
    known = Conventions(tuple(map(clean, options.missing)), options.fold_case)
    missing = ALWAYS_MISSING.union(known.missing)
    sheet = _name_every_column(read_sheet(Source(read_content(body, limits), options, limits)))
    sheet, target = _read_target(sheet, options, missing)
    _check_classes(target, limits)
    types = _given_types(sheet, options, target.name)
    raws = {raw.name: raw for raw in sheet.columns}

    def guess_type(raw: RawColumn) -> Guess:
        return guess(raw, types.get(raw.name, raw.declared), missing, options.date_format)

    guesses = in_parallel(guess_type, (raw for raw in sheet.columns if raw.name != target.name), sheet.rows)
    refuse_second_header(guesses, raws[target.name], sheet)
    warnings = [*sheet.warnings, *(found for one in guesses for found in judge_strays(one, sheet))]
    pure = [one.scalars for one in guesses if one.scalars and not len(one.scalars.strays)]
    settled, conventions = settle(pure, sheet, options, known)
    scalars = {column.raw.name: column for column in settled}
    room = dict(zip(scalars, np.empty((len(scalars), sheet.rows), np.uint32), strict=True))  # in huge pages

    def encode(raw: RawColumn) -> Column:
        if found := scalars.get(raw.name):
            return rank_numbers(raw.name, found.cells, found.type, room[raw.name])
        return target if raw.name == target.name else _read_categories(raw, options, missing)

    table = Table(in_parallel(encode, sheet.columns, sheet.rows), target.name, conventions)
    if sheet.header_line and options.header is None:
        warnings += advise_on_header(table)
    warnings += [found for column in table.columns for found in advise(column, table)]
    reading = sheet.reading | {"decimal": conventions.decimal, "date_format": conventions.date_format}
    return Upload(table, warnings, reading)


def _read_categories(raw: RawColumn, options: ReadOptions, missing: frozenset[str]) -> Column:
    column = read_words(raw.name, raw.as_typed(), missing, options.fold_case)
    return column if len(column.values) else rank_numbers(raw.name, np.full(len(column.codes), np.nan))


def _name_every_column(sheet: Sheet) -> Sheet:
    """The sheet without its row index, if it has one."""
    columns = list(sheet.columns)
    if columns and not columns[0].name:
        index = columns[0]
        if index.count_distinct() == sheet.rows:
            del columns[0]
            message = "The first column has no name and no repeats, so it was left out as a row index."
            sheet.warnings.append(notice("index_left_out", message))
        else:
            columns[0] = replace(index, name="column_1")
            message = 'The first column has no name, so it is called "column_1".'
            sheet.warnings.append(notice("unnamed_column", message, column="column_1"))
    sheet = replace(sheet, columns=columns)
    names = [column.name for column in columns]
    if "" in names:
        raise sheet.header_refusal("unnamed_column", f"column {names.index('') + 1} has values but no name.")
    sheet.refuse_duplicates(names)
    if len(columns) < 2:
        message = "The table needs a target and at least one other column."
        if "delimiter" not in sheet.reading:
            raise Refusal("single_column", message)
        message += " If there are more, name what separates them with delimiter=."
        raise Refusal("single_column", message, option="delimiter")
    return sheet


def _read_target(sheet: Sheet, options: ReadOptions, missing: frozenset[str]) -> tuple[Sheet, Column]:
    """The sheet without the rows that have no target, and the target."""
    if options.target:
        name, *others = sheet.find([options.target], "target")
        if others:
            raise Refusal("bad_option", "target= must name one column.", option="target")
    elif sheet.reading["format"] in ("json", "jsonl"):
        message = "The keys of JSON have no order, so name the column to predict with target=."
        raise Refusal("target_required", message, option="target")
    else:
        name = sheet.target or sheet.columns[-1].name
    raw = next(column for column in sheet.columns if column.name == name)
    target = read_words(name, raw.as_typed(), missing, options.fold_case)
    is_absent = target.codes == len(target.values)
    absent = np.flatnonzero(is_absent)
    if len(absent) == sheet.rows:
        message = f"The target {show(name)} has no values. Name the column to predict with target=."
        raise Refusal("empty_target", message, column=name, option="target")
    sheet.reading["rows_left_out"] = len(absent)
    if len(absent):
        line = sheet.line_of(int(absent[0]))
        message = (
            f"{len(absent):,} row(s) with no {show(name)} were left out, the first at {sheet.unit} {line}."
        )
        sheet.warnings.append(notice("rows_without_target", message, column=name, line=line))
    return sheet.without(absent), replace(target, codes=target.codes[~is_absent])


def _check_classes(target: Column, limits: Limits) -> None:
    classes, rows = len(target.values), len(target.codes)
    if classes > _MANY_CLASSES and rows < 2 * classes:
        code, problem = "target_not_classes", f"in {rows:,} rows, so it is probably an id or a quantity"
    elif classes > limits.classes:
        code, problem = "too_many_classes", f"and the limit is {limits.classes:,} classes"
    else:
        return
    message = (
        f"The target {show(target.name)} has {classes:,} different values {problem}. Trees here predict "
        "classes and do no regression: name another column with target=, or group the values."
    )
    raise Refusal(code, message, column=target.name, option="target")


def _given_types(sheet: Sheet, options: ReadOptions, target: str) -> dict[str, ColumnType]:
    types: dict[str, ColumnType] = dict.fromkeys(
        sheet.find(options.categorical, "categorical"), "categorical"
    )
    for name in sheet.find(options.numeric, "numeric"):
        if name == target or types.setdefault(name, "numeric") != "numeric":
            reason = "the target is always categorical" if name == target else "categorical= names it too"
            message = f"Column {show(name)} cannot be numeric: {reason}."
            raise Refusal("bad_option", message, column=name, option="numeric")
    return types

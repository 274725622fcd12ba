"""Choosing a version's columns, target and rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from ...errors import Refusal
from ..cells import quote
from ..footprint import NUMBER_BYTES, charge_cells
from ..options import Limits, ReadOptions
from ..raw import RawColumn, RawTable, make_warning
from ..read.rows import find_columns, read_new_rows, refuse_absent
from ..read.target import (
    check_classes,
    find_target,
    given_types,
    refuse_empty_target,
)
from ..read.upload import Upload
from ..read.warnings import column_warnings
from ..table import Column, Table
from .columns import ColumnJoiner, conventions_of
from .new_rows import new_rows_warnings
from .splice import empty_column, take_rows
from .warnings import absent_target_warnings, parent_warnings


@dataclass(frozen=True)
class Changes:
    """What a version may ask for that an upload does not."""

    drop: Sequence[str] = ()
    keep_last: int | None = None


def make_version(
    parent: Upload,
    body: BinaryIO | None,
    options: ReadOptions = ReadOptions(),
    changes: Changes = Changes(),
    limits: Limits = Limits(),
) -> Upload:
    """`body` has the rows to add. The target's column is made first, since it decides which rows are kept."""
    old = parent.table
    attributes = [column.attribute for column in old.columns]
    added = None if body is None else read_new_rows(body, options, limits, attributes, old.conventions)
    header = _header(old, added)
    dropped = header.find(changes.drop, "drop")
    names = [name for name in old.by_name if name not in dropped]
    target = find_target(header, options)
    _check_columns(names, target, old)
    given = given_types(header, options, target)
    added = added and _as_in_parent(added, names, [*old.by_name, *dropped])

    all_rows = old.rows + (added.rows if added else 0)
    most_rows = min(all_rows, changes.keep_last or all_rows)
    limits.check_shape(most_rows, len(names))
    charge_cells(all_rows, len(names), NUMBER_BYTES)
    joiner = ColumnJoiner(old, target, given, options)
    [labels] = joiner.join([target], np.arange(old.rows), added)
    is_absent = labels.codes == len(labels.values)
    refuse_empty_target(target, is_absent)
    rows = np.flatnonzero(~is_absent)[-most_rows:]
    labels = joiner.as_target(take_rows(labels, rows))
    if labels.type == "categorical":
        check_classes(labels, limits)

    old_rows, new_rows = np.split(rows, [np.searchsorted(rows, old.rows)])
    kept = added.take(new_rows - old.rows) if added and len(new_rows) < added.rows else added
    others = joiner.join([name for name in names if name != target], old_rows, kept)
    by_name = {column.name: _blank_as_numeric(column, old) for column in [labels, *others]}
    columns = [by_name[name] for name in names]
    table = Table(columns, target, conventions_of(columns, joiner.conventions))

    warnings = [*(added.warnings if added else ()), *absent_target_warnings(old, added, target, is_absent)]
    warnings += new_rows_warnings(table, first_new=len(old_rows))
    warnings += joiner.warnings + parent_warnings(parent, table, is_task_given=target in given)
    warnings += [warning for column in columns for warning in column_warnings(column, table)]
    return Upload(table, warnings, _reading(parent.reading, added, table, int(is_absent.sum())))


def _header(parent: Table, added: RawTable | None) -> RawTable:
    """The names that options may use. A weekly request may drop a column that only its file still has."""
    names = list(parent.by_name)
    if added:
        used = {raw.name for raw in find_columns(added, names).values()}
        names += [raw.name for raw in added.columns if raw.name and raw.name not in used]
    return RawTable([RawColumn.skipped(name) for name in names], 0, target=parent.target)


def _check_columns(names: Sequence[str], target: str, parent: Table) -> None:
    if target not in parent.by_name:
        message = f"target= names {quote(target)}, which only the new rows have. Upload them by themselves."
        raise Refusal("unknown_column", message, column=target, option="target")
    if target not in names:
        message = f"drop= names the target, {quote(target)}. Name another column to predict with target=."
        raise Refusal("bad_option", message, column=target, option="drop")
    if len(names) < 2:
        raise Refusal("single_column", "drop= must leave a column beside the target.", option="drop")


def _as_in_parent(added: RawTable, names: Sequence[str], expected: Sequence[str]) -> RawTable:
    """With only the columns of these names, spelt as the parent spells them."""
    raws = find_columns(added, expected)
    refuse_absent(added, names, raws, "the dataset has")
    used = {raw.name for raw in raws.values()}
    if extra := [quote(raw.name) for raw in added.columns if raw.name and raw.name not in used]:
        listed = ", ".join(extra[:8]) + (" and more" if len(extra) > 8 else "")
        message = f"The dataset has no column {listed}, so the new rows were added without."
        added.warnings.append(make_warning("columns_left_out", message))
    return replace(added, columns=[replace(raws[name], name=name) for name in names])


def _blank_as_numeric(column: Column, parent: Table) -> Column:
    """As in an upload, where only a file that declares its types can have a blank column of another type."""
    source = parent.by_name[column.name]
    is_declared = source.type == column.type and not len(source.values)
    return column if len(column.values) or is_declared else empty_column(column.name, len(column.codes))


def _reading(parent: Mapping[str, Any], added: RawTable | None, table: Table, absent: int) -> dict[str, Any]:
    """Of the new rows' file, or with none of the parent's."""
    file = added.reading if added else {**parent, "rows_left_out": 0}
    return file | {
        "rows_left_out": file["rows_left_out"] + absent,
        "decimal": table.conventions.decimal,
        "date_format": table.conventions.date_format,
        "units": table.conventions.units,
        "merged": [name for name in parent.get("merged", ()) if name in table.by_name],
    }

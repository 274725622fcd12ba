"""The target column: which one it is, whether it holds classes or a quantity, and the rows that lack it."""

import numpy as np

from ...errors import Refusal
from ..cells import quote
from ..formats import FORMATS
from ..infer.column_type import infer_type
from ..options import Limits, ReadOptions
from ..raw import RawColumn, RawTable, ReadWarning, make_warning
from ..table import Column, ColumnType, Task

TYPE_OF_TASK: dict[Task, ColumnType] = {"classification": "categorical", "regression": "numeric"}

_FEW_VALUES = 20
"""So many different numbers are classes, unless `task` says otherwise."""

_SOME_VALUES = 10
_MANY_CLASSES = 100


def find_target(raw_table: RawTable, options: ReadOptions) -> str:
    if options.target:
        name, *others = raw_table.find([options.target], "target")
        if others:
            raise Refusal("bad_option", "target= must name one column.", option="target")
        return name
    if raw_table.target:
        return raw_table.target
    if not FORMATS[raw_table.reading["format"]].orders_columns:
        message = "The keys of JSON have no order, so name the column to predict with target=."
        raise Refusal("target_required", message, option="target")
    return raw_table.columns[-1].name


def given_types(raw_table: RawTable, options: ReadOptions, target: str) -> dict[str, ColumnType]:
    """The types that `categorical`, `numeric` and `task` ask for."""
    categorical = raw_table.find(options.categorical, "categorical")
    given: dict[str, ColumnType] = dict.fromkeys(categorical, "categorical")
    for name in raw_table.find(options.numeric, "numeric"):
        if given.setdefault(name, "numeric") != "numeric":
            message = f"Column {quote(name)} cannot be numeric: categorical= names it too."
            raise Refusal("bad_option", message, column=name, option="numeric")
    if options.task and given.setdefault(target, TYPE_OF_TASK[options.task]) != TYPE_OF_TASK[options.task]:
        message = f"The target {quote(target)} cannot be {given[target]} with task={options.task}."
        raise Refusal("bad_option", message, column=target, option=given[target])
    return given


def infer_target_type(raw_table: RawTable, name: str, options: ReadOptions) -> ColumnType:
    """Numeric for a quantity. If numbers are taken for classes, and that is in doubt, a warning says so."""
    raw = raw_table.column(name)
    if name == raw_table.target and raw.declared is None:  # a dataset's own download declares its classes
        return "numeric"
    parsed = infer_type(raw, raw.declared, options.markers, options.date_format).parsed
    if parsed is None or parsed.type != "numeric":
        return "categorical"
    known = parsed.cells[~np.isnan(parsed.cells)]
    if len(parsed.invalid_rows) >= len(known):
        return "categorical"
    values = np.unique(known)
    if is_quantity(values):
        return "numeric"
    if len(values) > _FEW_VALUES or (len(values) > _SOME_VALUES and len(known) < 2 * len(values)):
        raw_table.warnings.append(may_be_quantity_warning(name, len(values)))
    return "categorical"


def may_be_quantity_warning(name: str, count: int) -> ReadWarning:
    message = (
        f"The {count:,} different numbers of the target {quote(name)} were taken as classes. "
        "If it is a quantity, send task=regression."
    )
    return make_warning("target_may_be_quantity", message, column=name, option="task")


def is_quantity(values: np.ndarray) -> bool:
    """Of a target's different numbers, ascending. Class codes run without a gap from 0 or 1."""
    if len(values) <= _FEW_VALUES:
        return False
    return not (values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values))))


def lacks_quantity(raw: RawColumn, options: ReadOptions) -> np.ndarray:
    """For each row of a numeric target, whether it is missing. A cell that is no number is refused later."""
    parsed = infer_type(raw, "numeric", options.markers, None).parsed
    assert parsed is not None
    is_absent = np.isnan(parsed.cells)
    is_absent[parsed.invalid_rows] = False
    return is_absent


def keep_rows_with_target(raw_table: RawTable, name: str, is_absent: np.ndarray) -> RawTable:
    refuse_empty_target(name, is_absent)
    absent = np.flatnonzero(is_absent)
    if len(absent):
        raw_table.warnings.append(without_target_warning(raw_table, name, absent))
    return raw_table.leave_out(absent)


def refuse_empty_target(name: str, is_absent: np.ndarray) -> None:
    if is_absent.all():
        message = f"The target {quote(name)} has no values. Name the column to predict with target=."
        raise Refusal("empty_target", message, column=name, option="target")


def without_target_warning(raw_table: RawTable, name: str, absent: np.ndarray) -> ReadWarning:
    unit, line = raw_table.unit, raw_table.line_of(int(absent[0]))
    message = f"{len(absent):,} row(s) with no {quote(name)} were left out, the first at {unit} {line}."
    return make_warning("rows_without_target", message, column=name, line=line)


def check_classes(target: Column, limits: Limits) -> None:
    classes, rows = len(target.values), len(target.codes)
    if classes > _MANY_CLASSES and rows < 2 * classes:
        code, problem = "target_not_classes", f"in {rows:,} rows, so it is probably an id or a quantity"
    elif classes > limits.classes:
        code, problem = "too_many_classes", f"and the limit is {limits.classes:,} classes"
    else:
        return
    message = (
        f"The target {quote(target.name)} has {classes:,} different values {problem}. Send task=regression "
        "if it is a quantity, name another column with target=, or group the values."
    )
    raise Refusal(code, message, column=target.name, option="target")

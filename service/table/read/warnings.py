"""Warnings about a table that was read right, but may not be what its owner meant."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from ..cells import group_by, is_not_available, is_time_of_day, quote
from ..raw import ReadWarning, make_warning
from ..raw.non_data import TOTAL
from ..table import Column, Table

_ENOUGH_ROWS = 8
"""In fewer rows, any column may look like an id or match the target by chance."""

_FIRST_ROWS = 500
"""Enough to clear most columns of leaking the target, without a pass over all their rows."""

_FEW_TIMES = 10
_MANY_CATEGORIES = 10_000
_ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|key|no|nr|seqno|rowid|rownames|rownumber)$|^index$)|[a-z]I[dD]$")


def column_warnings(column: Column, table: Table) -> list[ReadWarning]:
    findings = [*_check_categories(column), *_check_usefulness(column, table)]
    name = column.name
    return [make_warning(code, f"Column {quote(name)} {finding}", column=name) for code, finding in findings]


def _check_categories(column: Column) -> Iterator[tuple[str, str]]:
    if column.type != "categorical":
        return
    values = column.attribute.categories
    if markers := [value for value in values if len(value) < 8 and is_not_available(value)]:
        listed = ", ".join(map(quote, markers))
        yield "possible_missing", f"keeps {listed} as a category. If that means no value, add it to missing=."
    if variants := _list_groups(column.case_variants):
        yield "case_variants", f"keeps {variants} apart. Send fold_case=true to merge them."
    elif len(values) < _MANY_CATEGORIES and (variants := _list_groups(_look_alike(values))):
        yield "similar_values", f"keeps {variants} apart. If they mean the same, spell them alike."
    if len(values) > _FEW_TIMES and all(map(is_time_of_day, values)):
        advice = "To split it by thresholds, save them as minutes since midnight, or with their dates."
        yield (
            "times_as_categories",
            f"is categorical, because it holds times like {quote(values[0])}. {advice}",
        )
    last = column.codes[-1]
    if last < len(values) and TOTAL.fullmatch(values[last]) and np.count_nonzero(column.codes == last) == 1:
        yield "totals_row", f"ends with {quote(values[last])}. If that row holds totals, remove it."


def _simplify(value: str) -> str:
    """Without a final full stop, doubled spaces or wide letters."""
    return " ".join(unicodedata.normalize("NFKC", value).rstrip(".").split())


def _look_alike(values: Sequence[str]) -> list[list[str]]:
    return [alike for alike in group_by(values, _simplify).values() if len(alike) > 1]


def _list_groups(groups: Sequence[Sequence[str]]) -> str:
    return "; ".join(" and ".join(map(quote, alike[:4])) for alike in groups[:5])


def _check_usefulness(column: Column, table: Table) -> Iterator[tuple[str, str]]:
    ignore = "list it in a run's options.ignore."
    if len(column.values) == 0:
        yield "empty_column", "has no values."
    elif len(column.values) == 1 and table.rows > 1:
        yield "constant_column", "has only one value."
    elif table.rows < _ENOUGH_ROWS:
        return
    elif column.name == table.target:
        if table.task == "regression" and is_id(column, table.rows):
            yield "id_column", "is the target, but looks like an id. Name the column to predict with target=."
    elif is_id(column, table.rows):
        yield "id_column", f"differs in nearly every row, like an id. To keep it out of trees, {ignore}"
    elif _leaks_target(column, table, _FIRST_ROWS) and _leaks_target(column, table, table.rows):
        yield "target_leak", f"gives the target away. If it is not known at the time of prediction, {ignore}"


def is_id(column: Column, rows: int) -> bool:
    values = column.values
    if column.type == "categorical":
        return len(values) >= 0.95 * rows
    if column.type == "date" or len(values) < 0.9 * rows or np.any(values != np.trunc(values)):
        return False
    span = values[-1] - values[0] + 1
    if _ID_NAME.search(column.name) or span == len(values) == rows:
        return True
    # A counter of rows may have lost some, or have a few twice.
    rising = np.count_nonzero(column.codes[1:] > column.codes[:-1])
    return bool(span <= 2 * rows and rising >= 0.95 * rows)


def _leaks_target(column: Column, table: Table, rows: int) -> bool:
    """Whether in the first rows each category has one class, or each class has one range of values.

    A quantity is given away by a column that ranks the rows as it does, such as its logarithm.
    """
    codes, labels = column.codes[:rows], table.labels[:rows]
    if table.task == "regression":
        return column.type == "numeric" and np.array_equal(codes, labels)
    label_of = np.empty(len(column.values) + 1, labels.dtype)
    label_of[codes] = labels
    if len(table.classes) < 2 or not np.array_equal(label_of[codes], labels):
        return False
    if column.type == "categorical":
        return len(column.values) * 2 <= table.rows
    in_order = label_of[np.unique(codes[codes < len(column.values)])]
    changes = int(np.count_nonzero(in_order[1:] != in_order[:-1]))
    return changes < len(table.classes) <= table.rows // 2

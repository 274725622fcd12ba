"""Columns of amounts, such as $1,250.00 or 3 kg."""

import re
from collections import Counter

import numpy as np

from ..cells import holds_number, is_known_unit, quote, singular, unit_of
from ..raw import RawColumn, RawTable, ReadWarning, make_warning
from .parsing import ParsedColumn, parse_numbers

_FEW_AMOUNTS = 10
_OPEN_RANGE = re.compile(r"[<>≤≥]|[0-9]\+")  # "< 1 year" and "10+ years" are labels


def parse_amounts(raw: RawColumn, sample: Counter[str], missing: frozenset[str]) -> ParsedColumn | None:
    """The column as numbers, if most of the sample has one unit."""
    units = Counter(map(unit_of, sample.elements())).most_common(1)
    unit, count = units[0] if units else (None, 0)
    if unit is None or count * 2 <= sample.total():
        return None
    column = parse_numbers(raw, missing, unit)
    if unit not in ("m", "%") and is_known_unit(unit):
        return column
    # A bare number may be in another unit: 900 beside "2 million" or "2m", and 0.5 beside "12%".
    is_bare = ~raw.as_text().str.contains(singular(unit), literal=True).fill_null(False).to_numpy()
    is_doubtful = may_be_fraction(column.cells) if unit == "%" else np.abs(column.cells) > 0
    return None if np.any(is_bare & is_doubtful) else column


def may_be_fraction(percentages: np.ndarray) -> np.ndarray:
    """A spreadsheet holds 12% as 0.12, so such a number is a percentage only if it has the sign."""
    return (percentages != 0) & (np.abs(percentages) < 1)


def check_other_amounts(column: ParsedColumn, sample: Counter[str], table: RawTable) -> list[ReadWarning]:
    """For numbers with no one unit, of which `sample` has the unread ones. A few may be labels, like 1st."""
    if not all(holds_number(cell) or unit_of(cell) for cell in sample):
        return []
    if any(_OPEN_RANGE.search(cell) for cell in sample):
        return []
    name, row = column.raw.name, int(column.invalid_rows[0])
    example = quote(column.text_at(row))
    has_units = any(is_known_unit(unit_of(cell) or "") for cell in sample) or column.unit
    if has_units and column.raw.count_distinct() > _FEW_AMOUNTS:
        problem = (
            f"{example} is an amount, but the column's cells do not all have one unit. "
            "Convert them to one, or name the column in categorical=."
        )
        raise table.refusal("mixed_units", row, name, problem, option="categorical")
    signs = {re.sub(r"[\d\s.,+-]", "", cell) for cell in sample}
    if not any(signs) or len(signs) > 2 or signs & {"st", "nd", "more"}:
        return []
    message = (
        f"Column {quote(name)} is categorical, because its numbers are written like {example}. "
        "To split it by thresholds, save them as plain numbers or with one unit."
    )
    return [make_warning("formatted_numbers", message, column=name)]

"""Deciding each column's type."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..cells import are_codes, clean, holds_number, is_date, is_not_available, may_be_date, quote, unit_of
from ..raw import RawColumn, RawTable, ReadWarning, make_warning
from ..raw.non_data import UNIT_LABEL
from ..table import ColumnType
from .parsing import ParsedColumn, parse_dates, parse_numbers, refuse_invalid_cell
from .units import check_other_amounts, parse_amounts

_SAMPLE_CELLS = 64
_FEW_VALUES = 10
_FEW_INVALID = 0.05


@dataclass(frozen=True)
class Inference:
    raw: RawColumn
    parsed: ParsedColumn | None = None
    """None for a column of text or codes, which is categorical."""
    is_forced: bool = False
    """Whether a cell of another kind is refused, where it could otherwise make the column categorical."""


def infer_type(
    raw: RawColumn, type: ColumnType | None, missing: frozenset[str], date_format: str | None
) -> Inference:
    """`type` is what an option or the file itself declares."""
    if type == "categorical":
        return Inference(raw)
    if type == "date":
        return Inference(raw, parse_dates(raw, missing, date_format), is_forced=True)
    sample = Counter[str]() if raw.text is None else _sample(raw.text, missing)
    if type == "numeric":
        sample = Counter({cell: n for cell, n in sample.items() if holds_number(cell) or unit_of(cell)})
        return Inference(
            raw, parse_amounts(raw, sample, missing) or parse_numbers(raw, missing), is_forced=True
        )
    if _most(sample, lambda cell: is_date(cell, date_format)):
        return Inference(raw, parse_dates(raw, missing, date_format))
    if _most(sample, lambda cell: may_be_date(cell) or is_date(cell, date_format)):
        return Inference(raw, parse_dates(raw, missing, date_format), is_forced=True)
    if amounts := parse_amounts(raw, sample, missing):
        return Inference(raw, amounts)
    if raw.numbers is None and _most(sample, lambda cell: not holds_number(cell)):
        return Inference(raw)
    parsed = parse_numbers(raw, missing)
    return Inference(raw, None if raw.text is not None and are_codes(raw.text, parsed.cells) else parsed)


def _sample(text: pl.Series, missing: Collection[str]) -> Counter[str]:
    """Some cells from all along the column, and how often each was drawn."""
    known = text.drop_nulls() if text.has_nulls() else text

    def pick(cells: pl.Series) -> Counter[str]:
        some = cells.sample(_SAMPLE_CELLS, seed=0) if len(cells) > _SAMPLE_CELLS else cells
        drawn = Counter(map(clean, some.to_list()))
        return Counter(
            {cell: n for cell, n in drawn.items() if cell not in missing and not is_not_available(cell)}
        )

    return pick(known) or pick(known.unique(maintain_order=True))


def _most(sample: Counter[str], fits: Callable[[str], bool]) -> bool:
    """Over two thirds, so that a sample never hides a column in which half of the cells are numbers."""
    allowed = sample.total() / 3
    misfits = 0
    for cell, count in sample.items():
        misfits += 0 if fits(cell) else count
        if misfits >= allowed:
            return False
    return bool(sample)


def refuse_second_header(inferences: Sequence[Inference], target: RawColumn, table: RawTable) -> None:
    """A row of units, or the second row of a header, would turn each numeric column into text."""
    if table.header_line is None or table.rows < 3:
        return
    columns = [each.parsed for each in inferences if each.parsed and len(each.parsed.invalid_rows) < 2]
    text_first = [column for column in columns if column.invalid_rows.tolist() == [0]]
    if columns:
        if not text_first or any(not np.isnan(column.cells[0]) for column in columns):
            return
        labels = target.as_text()
        has_own_label = (labels == labels[0]).sum() == 1
        is_header = len(text_first) > 1 or UNIT_LABEL.fullmatch(text_first[0].text_at(0)) or has_own_label
    else:
        texts = [raw.as_text() for raw in (target, *(each.raw for each in inferences))]
        is_header = all(
            UNIT_LABEL.fullmatch(text[0] or "-") and (text == text[0]).sum() < 2 for text in texts
        )
    if is_header:
        problem = (
            "this looks like a row of units or the second row of a header. Remove it, or skip the row above "
            "with skip=. If it is data, name the columns that hold words in categorical=."
        )
        raise table.refusal("second_header", 0, None, problem)


def check_invalid_cells(inference: Inference, table: RawTable) -> list[ReadWarning]:
    """For a column that holds other things too: refuse the few, or warn that the many make it categorical."""
    column = inference.parsed
    if column is None or not len(column.invalid_rows):
        return []
    known = column.cells[~np.isnan(column.cells)]
    invalid = len(column.invalid_rows)
    are_few = invalid == 1 or invalid < _FEW_INVALID * (len(known) + invalid)
    name, example = inference.raw.name, column.text_at(column.invalid_rows[0])
    if inference.is_forced or column.mixes_conventions() or (are_few and len(np.unique(known)) > _FEW_VALUES):
        refuse_invalid_cell(column, table, may_be_categorical=True)
    if column.type == "numeric" and (column.unit or invalid >= len(known)):
        unread = _sample(inference.raw.as_text().gather(column.invalid_rows), ())
        if found := check_other_amounts(column, unread, table):
            return found
    if invalid < len(known) or column.type == "date":
        kind = "dates" if column.type == "date" else "numbers"
        message = (
            f"Column {quote(name)} is mostly {kind}, but {invalid:,} cell(s) like {quote(example)} make it "
            "categorical. If those mean no value, add them to missing=."
        )
        return [make_warning("mixed_column", message, column=name)]
    return []

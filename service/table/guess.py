"""Deciding each column's type."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import polars as pl

from .dates import is_date
from .numbers import are_codes, holds_number
from .scalars import Scalars, read_scalars, refuse_stray
from .sheet import Notice, RawColumn, Sheet, notice
from .table import ColumnType
from .words import clean, is_not_available, show

_PROBED_CELLS = 64
_FEW_VALUES = 10
_FEW_STRAYS = 0.05
_UNIT = re.compile(r"[(\[].*[)\]]|[-–—%]")


@dataclass(frozen=True)
class Guess:
    raw: RawColumn
    scalars: Scalars | None = None
    """None for a column of words or codes."""
    is_forced: bool = False


def guess(
    raw: RawColumn, type: ColumnType | None, missing: Collection[str], date_format: str | None
) -> Guess:
    """`type` is what an option or the file itself declares."""
    if type == "categorical":
        return Guess(raw)
    if type:
        return Guess(raw, read_scalars(raw, type, missing, date_format), is_forced=True)
    words = {} if raw.text is None else _probe(raw.text, missing)
    if raw.numbers is None or raw.text is not None:
        if _most(words, lambda word: is_date(word, date_format)):
            return Guess(raw, read_scalars(raw, "date", missing, date_format))
        if raw.numbers is None and _most(words, lambda word: not holds_number(word)):
            return Guess(raw)
    scalars = read_scalars(raw, "numeric", missing, date_format)
    return Guess(raw, None if raw.text is not None and are_codes(raw.text, scalars.cells) else scalars)


def _probe(text: pl.Series, missing: Collection[str]) -> dict[str, int]:
    """The words in some cells from all along the column, and how often each is there."""
    known = text.drop_nulls() if text.has_nulls() else text

    def pick(cells: pl.Series) -> dict[str, int]:
        some = cells.sample(_PROBED_CELLS, seed=0) if len(cells) > _PROBED_CELLS else cells
        counts = ((clean(cell), count) for cell, count in Counter(some.to_list()).items())
        return {word: count for word, count in counts if word not in missing and not is_not_available(word)}

    return pick(known) or pick(known.unique(maintain_order=True))


def _most(words: dict[str, int], fits: Callable[[str], bool]) -> bool:
    """Over two thirds, so that a sample never hides a column in which half of the cells are numbers."""
    misfits = accumulate(count for word, count in words.items() if not fits(word))
    third = sum(words.values()) / 3
    return bool(words) and all(count < third for count in misfits)


def refuse_second_header(guesses: Sequence[Guess], target: RawColumn, sheet: Sheet) -> None:
    """A row of units, or the second row of a header, would turn each numeric column into words."""
    if sheet.header_line is None or sheet.rows < 3:
        return
    columns = [guess.scalars for guess in guesses if guess.scalars and len(guess.scalars.strays) < 2]
    worded = [column for column in columns if column.strays.tolist() == [0]]
    if columns:
        if not worded or any(not np.isnan(column.cells[0]) for column in columns):
            return
        labels = target.as_typed()
        is_header = len(worded) > 1 or _UNIT.fullmatch(worded[0].typed(0)) or (labels == labels[0]).sum() == 1
    else:
        texts = [raw.as_typed() for raw in (target, *(guess.raw for guess in guesses))]
        is_header = all(_UNIT.fullmatch(text[0] or "-") and (text == text[0]).sum() < 2 for text in texts)
    if is_header:
        problem = (
            "this looks like a row of units or the second row of a header. Remove it, or skip the row above "
            "with skip=. If it is data, name the columns that hold words in categorical=."
        )
        raise sheet.refusal("second_header", 0, None, problem)


def judge_strays(guess: Guess, sheet: Sheet) -> list[Notice]:
    """For a column that holds other things too: refuse the few, or warn that the many make it categorical."""
    column = guess.scalars
    if column is None or not len(column.strays):
        return []
    known = column.cells[~np.isnan(column.cells)]
    strays = len(column.strays)
    are_few = strays == 1 or strays < _FEW_STRAYS * (len(known) + strays)
    name, example = guess.raw.name, column.typed(column.strays[0])
    if guess.is_forced or column.is_spelt_both_ways() or (are_few and len(np.unique(known)) > _FEW_VALUES):
        refuse_stray(column, sheet, may_be_categorical=True)
    if strays < len(known) or column.type == "date":
        kind = "dates" if column.type == "date" else "numbers"
        message = (
            f"Column {show(name)} is mostly {kind}, but {strays:,} cell(s) like {show(example)} make it "
            "categorical. If those mean no value, add them to missing=."
        )
        return [notice("mixed_column", message, column=name)]
    if _are_amounts(guess.raw.as_typed().gather(column.strays)):
        message = (
            f"Column {show(name)} is categorical, because its numbers are written like {show(example)}. "
            "To split it by thresholds, save them as plain numbers."
        )
        return [notice("formatted_numbers", message, column=name)]
    return []


def _are_amounts(text: pl.Series) -> bool:
    """Whether these are numbers with a unit, and not a few labels like 1st and 2nd."""
    words = _probe(text, ())
    shapes = {re.sub(r"[\d\s.,+-]", "", word) for word in words}
    return (
        any(shapes)
        and len(shapes) < 3
        and all(map(holds_number, words))
        and not shapes & {"st", "nd", "more"}
    )

"""Numbers, with a decimal point or comma and with or without grouped thousands."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

MAX_EXACT = 2.0**53
"""From here on, a double cannot hold every integer."""

_GROUPED = (
    r"^[+-]?(?:[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+|(?: [0-9]{3})+|(?:['’][0-9]{3})+)"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]*)?$"  # the last is the Indian 12,34,567
)
_AMOUNT = r"([0-9][0-9 '’]*[.,][0-9.,]+)"
_ACCOUNTING = rf"^\({_AMOUNT}\)$|^{_AMOUNT}-$"  # only with a mark, since (1) and 2- are labels
_NUMBER_LIKE = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?")
_DECORATED = re.compile(rf"[-+−(<>~]?\s?(?:[$€£¥₽₹]\s?)?{_NUMBER_LIKE.pattern}[^\d]{{0,8}}")
_ONE_WAY = re.compile(r"-?[0-9]+([.,])(?:[0-9]{1,2}|[0-9]{4,})")
"""A number whose mark cannot group thousands. One in the first cells saves trying both marks."""
_MAY_GROUP = r"^[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*$"
_HEAD = 30
_TYPESET = dict(zip("−\u00a0\u202f\u2009０１２３４５６７８９．－", "-   0123456789.-", strict=True))


def format_number(number: float) -> str:
    """The shortest text that reads back as the number. A whole number has no point."""
    return repr(number).removesuffix(".0")


def looks_like_number(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell) is not None


def holds_number(cell: str) -> bool:
    """Whether the cell is a number, perhaps with a unit or a sign of some kind: $5, 12 kg, (3), <0.1."""
    return len(cell) < 400 and _DECORATED.fullmatch(cell) is not None


@dataclass(frozen=True)
class Numbers:
    """Text read as numbers. A cell that is no number, or is infinite, is NaN."""

    cells: np.ndarray
    mark: str | None = None
    """The decimal mark, if some cell shows it."""
    alternative: np.ndarray | None = None
    """The reading with the other mark, if some cell's mark could as well group thousands."""


def read_each_number(text: pl.Series, mark: str) -> Numbers:
    """Each cell by itself: with `mark` if it can be, and else with the other, which is then the one shown."""
    other = "," if mark == "." else "."
    cells = _parse(text, mark)
    rows = np.flatnonzero(np.isnan(cells) | text.str.contains(_MAY_GROUP).fill_null(False).to_numpy())
    if not len(rows):
        return Numbers(cells)
    alternative = cells.copy()
    alternative[rows] = _parse(text.gather(rows), other)
    needs_other = np.isnan(cells) & ~np.isnan(alternative)
    cells[needs_other] = alternative[needs_other]
    reads_two_ways = (np.abs(cells[rows] - alternative[rows]) > 0).any()
    return Numbers(cells, other if needs_other.any() else None, alternative if reads_two_ways else None)


def shows_mark(text: pl.Series, mark: str) -> bool:
    """Whether some cell is a number in which this can only be the decimal mark."""
    with_mark = text.filter(text.str.contains(mark, literal=True))
    return with_mark.str.contains(rf"^\s*[-+−]?[0-9]+[{mark}](?:[0-9]{{1,2}}|[0-9]{{4,}})\s*$").any()


def read_numbers(text: pl.Series) -> Numbers:
    """A whole column with the one mark that most cells show. If none shows one, `cells` is with a point."""
    marks = {found[1] for cell in text.head(_HEAD).to_list() if (found := _ONE_WAY.fullmatch(cell or ""))}
    if len(marks) == 1:
        (mark,) = marks
        return Numbers(_parse(text, mark), mark)
    with_point = _parse(text, ".")
    if not text.str.contains("[.,]").any():
        return Numbers(with_point)
    with_comma = _parse(text, ",")
    # A cell that is a number under just one of the marks is a vote for that mark.
    for_point = np.count_nonzero(np.isnan(with_comma) & ~np.isnan(with_point))
    for_comma = np.count_nonzero(np.isnan(with_point) & ~np.isnan(with_comma))
    if for_point or for_comma:
        return Numbers(with_comma, ",") if for_comma > for_point else Numbers(with_point, ".")
    agree = np.array_equal(with_point, with_comma, equal_nan=True)
    return Numbers(with_point, alternative=None if agree else with_comma)


def _parse(text: pl.Series, mark: str) -> np.ndarray:
    if mark == ",":
        text = _swap_marks(text)
    plain = text.cast(pl.Float64, strict=False)
    cells = plain.to_numpy(writable=True)
    if plain.null_count() > text.null_count():
        others = np.flatnonzero(np.isnan(cells))
        if (rest := text.gather(others)).str.contains("[0-9０-９]").any():
            cells[others] = _parse_typeset(rest).to_numpy()
    cells[np.isinf(cells)] = np.nan
    return cells


def _swap_marks(text: pl.Series) -> pl.Series:
    if text.str.contains(".", literal=True).any():
        return text.str.replace_many([".", ","], [",", "."])
    return text.str.replace_all(",", ".", literal=True)


def _parse_typeset(text: pl.Series) -> pl.Series:
    """Numbers with space around them, grouped thousands, another sign of minus, or full-width digits."""
    cell = pl.first().str.strip_chars()
    # NFKC would also turn 10² into 102, so only the forms that mean the same are mapped.
    cell = cell.str.replace_many(_TYPESET)
    cell = cell.str.replace(_ACCOUNTING, "-${1}${2}")
    ungrouped = pl.when(cell.str.contains(_GROUPED)).then(cell.str.replace_all("[, '’]", "")).otherwise(cell)
    return text.to_frame("cell").select(ungrouped.cast(pl.Float64, strict=False)).to_series()


def are_codes(text: pl.Series, cells: np.ndarray) -> bool:
    """Whether reading the text as the numbers `cells` would lose a leading zero or a digit of an integer."""
    if text.str.contains(r"^\s*0[0-9]+(?:[.,][0-9]*)?\s*$").any():
        return True
    large = map(str.strip, text.gather(np.flatnonzero(np.abs(cells) >= MAX_EXACT)).drop_nulls())
    return any(cell.lstrip("+-").isdecimal() and _is_rounded(cell) for cell in large)


def _is_rounded(integer: str) -> bool:
    return f"{float(integer):.0f}" != integer.lstrip("+")

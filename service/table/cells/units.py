"""Numbers that are written with a unit: $1,250.00, 12%, 3 kg."""

import polars as pl


def remove_unit(text: pl.Series, unit: str) -> pl.Series:
    """The cells without the unit, which may stand before or after the number. ($5) becomes -5."""
    sign = pl.escape_regex(unit)
    cell = pl.first().str.strip_chars()
    cell = cell.str.replace(rf"^\((.*{sign}.*)\)$", "-${1}")
    before_or_after = rf"^([-+−]?)\s*{sign}\s*(.*[0-9].*)$|^(.*[0-9].*?)\s*{sign}$"
    return text.to_frame("cell").select(cell.str.replace(before_or_after, "${1}${2}${3}")).to_series()

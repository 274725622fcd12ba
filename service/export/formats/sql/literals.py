"""Names, values and tables of values, spelt so that SQLite, PostgreSQL and DuckDB all read them alike."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from itertools import islice
from math import floor, nextafter

from ....errors import Refusal
from ....table import format_date

DOUBLE = "DOUBLE PRECISION"
_SHORT = 15
"""DuckDB reads a literal with no exponent as a DECIMAL, and only a short one then gives the same double."""
_ROWS_AT_ONCE = 20_000
"""SQLite takes a VALUES list of over 32,767 rows for a tiny one, and then scans it instead of indexing it."""

Row = tuple[str, ...]


def identifier(name: str) -> str:
    return _quoted(name, '"')


def string(text: str) -> str:
    return _quoted(text, "'")


def as_double(expression: str) -> str:
    return f"CAST({expression} AS {DOUBLE})"


def number(value: float) -> str:
    """A literal that is read as exactly this double.

    SQLite rounds twice as it reads, so it can miss when the shortest decimal lies almost halfway
    between two doubles. Those few get more digits. Integers past 2^53 keep their exponent,
    or SQLite would compare them as integers.
    """
    shortest = repr(value)
    if value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    gap = abs(value - nextafter(value, 0))
    if abs(float(Decimal(shortest) - Decimal(value))) >= 0.48 * gap:
        return f"{value:.17e}"
    return shortest if "e" in shortest or len(shortest) <= _SHORT else f"{shortest}e0"


def day_and_time(milliseconds: float) -> tuple[str, str]:
    """The time is the threshold's last microsecond, which sorts as text after each shorter spelling of it."""
    moment = datetime.fromisoformat(format_date(floor(milliseconds)))
    return f"'{moment.date()}'", f"'{moment.time().isoformat('milliseconds')}999'"


def values_table(name: str, columns: dict[str, str], rows: Iterator[Row]) -> Iterator[str]:
    """The first row of each list gives the columns their types."""
    start = f"{name} ({', '.join(columns)}) AS MATERIALIZED ("
    for first in rows:
        typed = tuple(f"CAST({value} AS {type})" for value, type in zip(first, columns.values(), strict=True))
        yield f"{start}SELECT * FROM (VALUES"
        yield ",\n".join(f"  ({', '.join(row)})" for row in [typed, *islice(rows, _ROWS_AT_ONCE - 1)])
        start = ") AS v UNION ALL "
    yield ") AS v),"


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise Refusal("not_exportable", f"SQL cannot hold the NUL character in {text!r}. Try format=python.")
    return quote + text.replace(quote, quote * 2) + quote

"""One flat SELECT that SQLite and PostgreSQL both run.

Its rules exclude each other, and a NULL passes none of them unless its branch takes missing values.
So a row gets the tree's class, or NULL where the tree would blend several paths.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache
from math import floor, inf, nextafter

from ...errors import Refusal
from ...table import Attribute, format_date
from ...tree import Condition
from ..traversal import Traversal

_NEVER = "FALSE"
_CHAIN = 100
"""SQLite refuses a chain of 1,000 ANDs, so longer paths are bracketed in groups."""


def write_sql(traversal: Traversal, table: str = "input", keep: Sequence[str] = ()) -> Iterator[str]:
    tree = traversal.tree
    # A bare "name" that matches no column would be a string to SQLite, so each has the table's alias.
    columns = {attribute: f"t.{_identifier(attribute.name)}" for attribute in tree.inputs}
    number = cache(_number)  # every rule below a split repeats its threshold

    def category(expression: str) -> str:
        return f"LOWER({expression})" if tree.conventions.fold_case else expression

    def comparison(attribute: Attribute, op: str, threshold: float) -> str:
        if attribute.type == "date":
            return f"REPLACE(CAST({columns[attribute]} AS TEXT), 'T', ' ') {op} {_moment(threshold)}"
        return f"{columns[attribute]} {op} {number(threshold)}"

    def clause(condition: Condition) -> str:
        attribute, categories, negated = condition.attribute, condition.categories, condition.negated
        above, at_most = condition.above, condition.at_most
        if categories:
            listed = ", ".join([category(_string(name)) for name in categories])
            text = f"{category(columns[attribute])} {'NOT IN' if negated else 'IN'} ({listed})"
        elif attribute.type == "categorical":
            text = f"{columns[attribute]} IS NOT NULL" if negated else _NEVER
        elif above == -inf:
            text = comparison(attribute, "<=", at_most)
        elif at_most == inf:
            text = comparison(attribute, ">", above)
        else:
            text = f"{comparison(attribute, '>', above)} AND {comparison(attribute, '<=', at_most)}"
        return f"({text} OR {columns[attribute]} IS NULL)" if condition.takes_missing else text

    classes = [_string(name) for name in tree.classes]
    yield "SELECT " + "".join(f"t.{_identifier(name)}, " for name in keep) + "CASE"
    for node, clauses in traversal.rules(clause, with_stops=True):
        if _NEVER not in clauses:
            yield f"  WHEN {_all_of(clauses)} THEN {classes[traversal.labels[node]]}"
    yield "END AS prediction"
    yield f"FROM {'.'.join(map(_identifier, table.split('.')))} AS t"


def _all_of(clauses: list[str]) -> str:
    if len(clauses) > _CHAIN:
        clauses = [f"({' AND '.join(clauses[at : at + _CHAIN])})" for at in range(0, len(clauses), _CHAIN)]
    return " AND ".join(clauses) or "TRUE"


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise Refusal("not_exportable", f"SQL cannot hold the NUL character in {text!r}. Try format=python.")
    return quote + text.replace(quote, quote * 2) + quote


def _identifier(name: str) -> str:
    return _quoted(name, '"')


def _string(text: str) -> str:
    return _quoted(text, "'")


def _number(value: float) -> str:
    """A literal that both databases read as exactly this double.

    SQLite rounds twice as it reads, so it can miss when the shortest decimal lies almost halfway
    between two doubles. Those few get more digits. Integers past 2^53 keep their exponent or point,
    or SQLite would compare them as integers.
    """
    shortest = repr(value)
    if value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    gap = abs(value - nextafter(value, 0))
    if abs(float(Decimal(shortest) - Decimal(value))) < 0.48 * gap:
        return shortest
    return f"CAST({value:.17e} AS DOUBLE PRECISION)"


def _moment(milliseconds: float) -> str:
    """The last microsecond of the threshold, which sorts as text after each shorter spelling of it."""
    moment = datetime.fromisoformat(format_date(floor(milliseconds)))
    return f"'{moment.isoformat(' ', 'milliseconds')}999'"

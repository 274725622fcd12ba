"""The tree as tables of branches and nodes, and a recursive query that sends rows down them.

Its expressions do not grow with the tree, and a row that lacks a value can take several branches at once.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ....table import Attribute
from ....tree import TOLERANCE
from ...traversal import Traversal
from .inputs import Inputs
from .literals import DOUBLE, as_double, day_and_time, number, string

_MISSING = "'?'"
"""The outcome of a test on a missing value. No category is spelt so."""
_ROWS_AT_ONCE = 20_000
"""SQLite takes a VALUES list of over 32,767 rows for a tiny one, and then scans it instead of indexing it."""

_BRANCHES = {
    "parent": "INTEGER",
    "outcome": "TEXT",
    "share": DOUBLE,
    "node": "INTEGER",
    "input": "INTEGER",
    "threshold": DOUBLE,
}
_DATE_THRESHOLD = {"last_day": "TEXT", "last_time": "TEXT"}
_ENDS = {"node": "INTEGER", "label": "INTEGER", "probability": DOUBLE, "score": DOUBLE}
_CLASSES = {"label": "INTEGER", "name": "TEXT"}

Row = tuple[str, ...]


class Walk:
    """Its tables read `rows`, and end in `answers`: a class and probabilities for each row left open."""

    def __init__(self, traversal: Traversal, inputs: Inputs, with_probabilities: bool) -> None:
        self.traversal, self.tree, self.inputs = traversal, traversal.tree, inputs
        self.prefix, self.with_probabilities = inputs.prefix, with_probabilities
        self.index = {attribute: index for index, attribute in enumerate(self.tree.inputs)}
        self.has_dates = any(attribute.type == "date" for attribute in self.tree.inputs)

    def tables(self) -> Iterator[str]:
        yield "/* Where each outcome of a test leads, with what share of the row, and the next test. */"
        columns = _BRANCHES | _DATE_THRESHOLD if self.has_dates else _BRANCHES
        yield from _table(f"{self.prefix}branches", columns, self._branches())
        yield "/* What a row gets if it ends at a node. The class with the highest score wins. */"
        yield from _table(f"{self.prefix}ends", _ENDS, self._ends())
        classes = ((str(label), string(name)) for label, name in enumerate(self.tree.classes))
        yield from _table(f"{self.prefix}classes", _CLASSES, classes)
        yield from self._walk()
        yield from self._answers()

    def _branches(self) -> Iterator[Row]:
        traversal = self.traversal
        yield "-1", "''", "1", "0", *self._test(0)
        for child, condition in traversal.conditions.items():
            parent, test = str(traversal.parents[child]), self._test(child)
            outcomes = [f"'{condition.op}'"]
            if condition.attribute.type == "categorical":
                outcomes = self.inputs.values(condition)
            for outcome in outcomes:
                yield parent, outcome, "1", str(child), *test
            if share := traversal.share_of_missing(child):
                yield parent, _MISSING, number(share), str(child), *test

    def _test(self, node: int) -> Row:
        input, threshold, moment = "NULL", "NULL", ("NULL", "NULL")
        if children := self.traversal.children[node]:
            condition = self.traversal.conditions[children.start]
            input = str(self.index[condition.attribute])
            if condition.attribute.type == "numeric":
                threshold = self.inputs.threshold(condition)
            elif condition.attribute.type == "date":
                moment = day_and_time(condition.threshold)
        return (input, threshold, *moment) if self.has_dates else (input, threshold)

    def _ends(self) -> Iterator[Row]:
        traversal, probabilities = self.traversal, self.tree.probabilities
        scores = probabilities if traversal.costs is None else -probabilities @ traversal.costs
        # A class that can neither win nor be reported needs no row.
        if self.with_probabilities or any(traversal.blends):
            is_needed = (probabilities > 0) | (traversal.costs is not None)
        else:
            is_needed = np.arange(len(self.tree.classes)) == self.tree.labels[:, None]
        is_needed[[not traversal.may_end_at(node) for node in range(len(self.tree))]] = False
        columns = (*is_needed.nonzero(), probabilities[is_needed], scores[is_needed])
        for node, label, probability, score in zip(*(column.tolist() for column in columns), strict=True):
            reported = number(probability) if self.with_probabilities else "NULL"
            yield str(node), str(label), reported, number(score)

    def _walk(self) -> Iterator[str]:
        p, cells = self.prefix, "".join(f", t.{name}" for name, _ in self.inputs.readings())
        yield "/* A row goes down until no branch has its outcome. */"
        yield f"{p}walk AS ("
        yield f"  SELECT -1 AS {p}node, '' AS {p}outcome, {as_double('1')} AS {p}share,"
        yield f"    FALSE AS {p}ended, t.{p}row{cells}"
        yield f"  FROM {p}rows AS t WHERE t.{p}prediction IS NULL"
        yield "  UNION ALL"
        yield f"  SELECT COALESCE(b.node, t.{p}node), CASE b.input"
        for attribute, index in self.index.items():
            yield f"      WHEN {index} THEN {self._outcome(attribute)}"
        yield f"    END, t.{p}share * COALESCE(b.share, 1),"
        yield f"    b.input IS NULL, t.{p}row{cells}"
        yield f"  FROM {p}walk AS t"
        yield f"  LEFT JOIN {p}branches AS b ON b.parent = t.{p}node AND b.outcome = t.{p}outcome"
        yield f"  WHERE NOT t.{p}ended"
        yield "),"

    def _outcome(self, attribute: Attribute) -> str:
        column = self.inputs.column(attribute)
        if attribute.type == "categorical":
            return f"COALESCE({column}, {_MISSING})"
        is_low = f"{column} <= b.threshold"
        if attribute.type == "date":
            is_low = self.inputs.is_not_after(attribute, "b.last_day", "b.last_time")
        return f"CASE WHEN {column} IS NULL THEN {_MISSING} WHEN {is_low} THEN '<=' ELSE '>' END"

    def _answers(self) -> Iterator[str]:
        p = self.prefix
        yield f"{p}sums AS ("
        yield f"  SELECT t.{p}row, e.label, SUM(t.{p}share * e.probability) AS probability,"
        yield f"    SUM(t.{p}share * e.score) AS score,"
        yield f"    MAX(SUM(t.{p}share * e.score)) OVER (PARTITION BY t.{p}row) AS best"
        yield f"  FROM {p}walk AS t LEFT JOIN {p}ends AS e ON e.node = t.{p}node"
        yield f"  WHERE t.{p}ended GROUP BY t.{p}row, e.label"
        yield "),"
        yield f"{p}answers AS MATERIALIZED ("
        yield f"  SELECT {p}row, MIN(CASE WHEN best - score <= {TOLERANCE} THEN label END) AS label"
        for label in range(len(self.tree.classes)) if self.with_probabilities else ():
            yield f"    , SUM(CASE WHEN label = {label} THEN probability ELSE 0 END) AS probability{label}"
        yield f"  FROM {p}sums GROUP BY {p}row"
        yield ")"


def _table(name: str, columns: dict[str, str], rows: Iterator[Row]) -> Iterator[str]:
    """The first row of each list gives the columns their types."""
    start = f"{name} ({', '.join(columns)}) AS MATERIALIZED ("
    for first in rows:
        typed = tuple(f"CAST({value} AS {type})" for value, type in zip(first, columns.values(), strict=True))
        yield f"{start}SELECT * FROM (VALUES"
        yield ",\n".join(f"  ({', '.join(row)})" for row in [typed, *islice(rows, _ROWS_AT_ONCE - 1)])
        start = ") AS v UNION ALL "
    yield ") AS v),"

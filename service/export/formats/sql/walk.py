"""The tree as tables of branches and nodes, and a recursive query that sends rows down them.

Its expressions do not grow with the tree, and a row that lacks a value can take several branches at once.
"""

from collections.abc import Iterator

from ....table import Attribute
from ...traversal import Traversal
from .inputs import Inputs
from .literals import DOUBLE, Row, as_double, day_and_time, number, values_table

_MISSING = "'?'"
"""The outcome of a test on a missing value. No category is spelt so."""

_BRANCHES = {
    "parent": "INTEGER",
    "outcome": "TEXT",
    "share": DOUBLE,
    "node": "INTEGER",
    "input": "INTEGER",
    "threshold": DOUBLE,
}
_DATE_THRESHOLD = {"last_day": "TEXT", "last_time": "TEXT"}


class Walk:
    """Its tables read `rows`, and end in `walk`: the nodes that each open row reaches, with its shares."""

    def __init__(self, traversal: Traversal, inputs: Inputs) -> None:
        self.traversal, self.tree, self.inputs = traversal, traversal.tree, inputs
        self.prefix = inputs.prefix
        self.index = {attribute: index for index, attribute in enumerate(self.tree.inputs)}
        self.has_dates = any(attribute.type == "date" for attribute in self.tree.inputs)

    def tables(self) -> Iterator[str]:
        yield "/* Where each outcome of a test leads, with what share of the row, and the next test. */"
        columns = _BRANCHES | _DATE_THRESHOLD if self.has_dates else _BRANCHES
        yield from values_table(f"{self.prefix}branches", columns, self._branches())
        yield from self._walk()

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

    def _walk(self) -> Iterator[str]:
        p, cells = self.prefix, "".join(f", t.{name}" for name, _ in self.inputs.readings())
        yield "/* A row goes down until no branch has its outcome. */"
        yield f"{p}walk AS ("
        yield f"  SELECT -1 AS {p}node, '' AS {p}outcome, {as_double('1')} AS {p}share,"
        yield f"    FALSE AS {p}ended, t.{p}row{cells}"
        yield f"  FROM {p}rows AS t WHERE t.{p}answer0 IS NULL"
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

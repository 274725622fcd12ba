"""What the query answers: the columns of each task, and how the walk blends them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from ....tree import INTERVAL_DEVIATIONS, TOLERANCE, Estimates
from ...traversal import Traversal
from .literals import DOUBLE, Row, identifier, number, string, values_table


class Answer(NamedTuple):
    """A column of the result."""

    name: str
    type: str
    at: Callable[[int], str]
    """The literal for a row that ends at this node."""
    of_walk: str
    """The column that has it for the rows that the walk answers."""


class Answers(Protocol):
    columns: list[Answer]

    def tables(self, p: str) -> Iterator[str]:
        """They read `walk`, and end in `answers`. `p` is the prefix of the names that the query makes up."""

    def joins(self, p: str) -> list[str]:
        """What the last SELECT needs besides `answers`, which it calls `a`."""


class ClassAnswers:
    def __init__(self, traversal: Traversal, with_probabilities: bool) -> None:
        self.traversal, self.tree, self.with_probabilities = traversal, traversal.tree, with_probabilities
        self.reported = range(len(self.tree.classes) if with_probabilities else 0)
        self.columns = [
            Answer("prediction", "TEXT", self._class_at, "c.name"),
            *map(self._probability, self.reported),
        ]

    def tables(self, p: str) -> Iterator[str]:
        yield "/* What a row gets if it ends at a node. The class with the highest score wins. */"
        ends = {"node": "INTEGER", "label": "INTEGER", "probability": DOUBLE, "score": DOUBLE}
        yield from values_table(f"{p}ends", ends, self._ends())
        classes = ((str(label), string(name)) for label, name in enumerate(self.tree.classes))
        yield from values_table(f"{p}classes", {"label": "INTEGER", "name": "TEXT"}, classes)
        yield f"{p}sums AS ("
        yield f"  SELECT t.{p}row, e.label, SUM(t.{p}share * e.probability) AS probability,"
        yield f"    SUM(t.{p}share * e.score) AS score,"
        yield f"    MAX(SUM(t.{p}share * e.score)) OVER (PARTITION BY t.{p}row) AS best"
        yield f"  FROM {p}walk AS t LEFT JOIN {p}ends AS e ON e.node = t.{p}node"
        yield f"  WHERE t.{p}ended GROUP BY t.{p}row, e.label"
        yield "),"
        yield f"{p}answers AS MATERIALIZED ("
        yield f"  SELECT {p}row, MIN(CASE WHEN best - score <= {TOLERANCE} THEN label END) AS label"
        for label in self.reported:
            yield f"    , SUM(CASE WHEN label = {label} THEN probability ELSE 0 END) AS probability{label}"
        yield f"  FROM {p}sums GROUP BY {p}row"
        yield ")"

    def joins(self, p: str) -> list[str]:
        # Joined any earlier, it would keep SQLite from making an index on `answers`.
        return [f"LEFT JOIN {p}classes AS c ON c.label = a.label"]

    def _class_at(self, node: int) -> str:
        return string(self.tree.classes[self.tree.labels[node]])

    def _probability(self, label: int) -> Answer:
        name = identifier(f"probability_{self.tree.classes[label]}")
        return _figure(name, self.tree.probabilities[:, label], f"a.probability{label}")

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


class ValueAnswers:
    """Blends as `tree.predict_values` does."""

    def __init__(self, traversal: Traversal, estimates: Estimates, with_interval: bool) -> None:
        self.traversal, self.estimates, self.with_interval = traversal, estimates, with_interval
        self.columns = [_figure("prediction", estimates.value, "a.blend")]
        if with_interval:
            self.columns += [
                _figure('"lower"', estimates.lower, "a.low"),
                _figure('"upper"', estimates.upper, "a.high"),
            ]

    def tables(self, p: str) -> Iterator[str]:
        yield "/* What a row gets if it ends at a node. */"
        names = ["own", "low", "high"][: len(self.columns)]
        nodes = filter(self.traversal.may_end_at, range(len(self.traversal.tree)))
        ends = ((str(node), *(column.at(node) for column in self.columns)) for node in nodes)
        yield from values_table(f"{p}ends", {"node": "INTEGER"} | dict.fromkeys(names, DOUBLE), ends)
        yield f"{p}paths AS ("
        yield f"  SELECT t.{p}row, t.{p}share AS share, e.*,"
        yield f"    SUM(t.{p}share * e.own) OVER (PARTITION BY t.{p}row) AS blend"
        yield f"  FROM {p}walk AS t LEFT JOIN {p}ends AS e ON e.node = t.{p}node WHERE t.{p}ended"
        yield "),"
        yield f"{p}answers AS MATERIALIZED ("
        yield f"  SELECT {p}row, MIN(blend) AS blend"
        if self.with_interval:
            yield f"    , {self._bound('low', '-', self.estimates.lower[0] >= 0)} AS low"
            yield f"    , {self._bound('high', '+', self.estimates.upper[0] <= 0)} AS high"
        yield f"  FROM {p}paths GROUP BY {p}row"
        yield ")"

    def joins(self, p: str) -> list[str]:
        return []

    def _bound(self, column: str, sign: str, stops_at_zero: bool) -> str:
        apart = f"{number(INTERVAL_DEVIATIONS**2)} * (own - blend) * (own - blend)"
        bound = f"MIN(blend) {sign} SQRT(SUM(share * (({column} - own) * ({column} - own) + {apart})))"
        whens = [f"WHEN COUNT(*) = 1 THEN MIN({column})"]
        if stops_at_zero:
            past_zero = "< 0" if sign == "-" else "> 0"
            whens += [f"WHEN MIN(blend) {past_zero} THEN MIN(blend)", f"WHEN {bound} {past_zero} THEN 0"]
        return f"CASE {' '.join(whens)} ELSE {bound} END"


def _figure(name: str, by_node: np.ndarray, of_walk: str) -> Answer:
    return Answer(name, DOUBLE, lambda node: number(by_node.item(node)), of_walk)

"""One query that SQLite, PostgreSQL and DuckDB all run.

A CASE is easy to read and fast for each row, but it cannot blend branches, and databases are very slow to
compile a large one. So it answers the rows that it can, and a walk over a table of branches answers the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ....errors import Refusal
from ...traversal import Traversal
from .case import Case, splits_that_fit
from .inputs import Inputs
from .literals import DOUBLE, as_double, identifier, number, string
from .walk import Walk


def write_sql(
    traversal: Traversal, table: str = "input", keep: Sequence[str] = (), probabilities: bool = False
) -> Iterator[str]:
    return _SqlWriter(traversal, table, keep, probabilities).lines()


class _SqlWriter:
    def __init__(self, traversal: Traversal, table: str, keep: Sequence[str], probabilities: bool) -> None:
        self.traversal, self.tree, self.table, self.keep = traversal, traversal.tree, table, keep
        self.inputs = Inputs(self.tree, table)
        self.prefix = self.inputs.prefix
        self.kept = [f"t.{self.prefix}keep{index} AS {identifier(name)}" for index, name in enumerate(keep)]
        self.probabilities = [
            identifier(f"probability_{name}") for name in self.tree.classes if probabilities
        ]
        self.splits = splits_that_fit(self.tree, copies=1 + len(self.probabilities))

    def lines(self) -> Iterator[str]:
        if any(self.traversal.blends) or len(self.splits) < len(self.tree) - self.tree.leaves:
            return self.with_walk()
        return self.select(self.kept, "prediction", self.probabilities)

    def select(self, columns: list[str], prediction: str, probabilities: list[str]) -> Iterator[str]:
        """These columns, then the CASE's class and probabilities under these names."""
        columns = [*columns, f"{self.case(self.class_at, 'TEXT')} AS {prediction}"]
        for label, name in enumerate(probabilities):
            case = self.case(partial(self.probability_at, label), DOUBLE)
            columns.append(f"{as_double(case)} AS {name}")
        yield _select(columns, "")
        yield from self.source()

    def case(self, answer: Callable[[int], str], type: str) -> str:
        return Case(self.traversal, self.inputs, self.splits, answer, type).expression()

    def class_at(self, node: int) -> str:
        return string(self.tree.classes[self.traversal.labels[node]])

    def probability_at(self, label: int, node: int) -> str:
        return number(self.tree.probabilities.item(node, label))

    def source(self) -> Iterator[str]:
        columns = [
            f"t.{identifier(name)} AS {self.prefix}keep{index}" for index, name in enumerate(self.keep)
        ]
        columns += [f"{expression} AS {name}" for name, expression in self.inputs.readings()]
        yield "FROM ("
        yield _select(columns or ["1"], "  ")
        yield f"  FROM {'.'.join(map(identifier, self.table.split('.')))} AS t"
        yield ") AS t"

    def with_walk(self) -> Iterator[str]:
        p = self.prefix
        probabilities = [f"{p}probability{label}" for label in range(len(self.probabilities))]
        yield f"WITH RECURSIVE {p}rows AS MATERIALIZED ("
        yield from self.select([f"ROW_NUMBER() OVER () AS {p}row", "t.*"], f"{p}prediction", probabilities)
        yield "),"
        yield "/* The rest of the query answers the rows that the CASE leaves NULL. */"
        yield from Walk(self.traversal, self.inputs, bool(probabilities)).tables()
        columns = [*self.kept, f"COALESCE(t.{p}prediction, c.name) AS prediction"]
        for label, name in enumerate(self.probabilities):
            columns.append(f"COALESCE(t.{probabilities[label]}, a.probability{label}) AS {name}")
        yield _select(columns, "")
        yield f"FROM {p}rows AS t"
        yield f"LEFT JOIN {p}answers AS a ON a.{p}row = t.{p}row"
        yield f"LEFT JOIN {p}classes AS c ON c.label = a.label"
        yield f"ORDER BY t.{p}row"


def _select(columns: list[str], indent: str) -> str:
    return f"{indent}SELECT\n" + ",\n".join(f"{indent}  {column}" for column in columns)

"""One query that SQLite, PostgreSQL and DuckDB all run.

A CASE is easy to read and fast for each row, but it cannot blend branches, and databases are very slow to
compile a large one. So it answers the rows that it can, and a walk over a table of branches answers the rest.
"""

from collections.abc import Iterator, Sequence

from ...traversal import Traversal
from .answers import Answers, ClassAnswers, ValueAnswers
from .case import Case, splits_that_fit
from .inputs import Inputs
from .literals import DOUBLE, as_double, identifier
from .walk import Walk


def write_sql(
    traversal: Traversal,
    table: str = "input",
    keep: Sequence[str] = (),
    probabilities: bool = False,
    interval: bool = False,
) -> Iterator[str]:
    estimates = traversal.tree.estimates
    answers = (
        ValueAnswers(traversal, estimates, interval) if estimates else ClassAnswers(traversal, probabilities)
    )
    return _SqlWriter(traversal, answers, table, keep).lines()


class _SqlWriter:
    def __init__(self, traversal: Traversal, answers: Answers, table: str, keep: Sequence[str]) -> None:
        self.traversal, self.tree, self.table, self.keep = traversal, traversal.tree, table, keep
        self.answers, self.inputs = answers, Inputs(self.tree, table)
        self.prefix = self.inputs.prefix
        self.kept = [f"t.{self.prefix}keep{index} AS {identifier(name)}" for index, name in enumerate(keep)]
        self.names = [answer.name for answer in answers.columns]
        self.splits = splits_that_fit(self.tree, copies=len(self.names))

    def lines(self) -> Iterator[str]:
        if any(self.traversal.blends) or len(self.splits) < len(self.tree) - self.tree.leaves:
            return self.with_walk()
        return self.select(self.kept, self.names)

    def select(self, columns: list[str], names: list[str]) -> Iterator[str]:
        """These columns, then a CASE for each answer under these names."""
        columns = list(columns)
        for answer, name in zip(self.answers.columns, names, strict=True):
            case = Case(self.traversal, self.inputs, self.splits, answer.at, answer.type).expression()
            columns.append(f"{as_double(case) if answer.type == DOUBLE else case} AS {name}")
        yield _select(columns, "")
        yield from self.source()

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
        of_case = [f"{p}answer{index}" for index in range(len(self.names))]
        yield f"WITH RECURSIVE {p}rows AS MATERIALIZED ("
        yield from self.select([f"ROW_NUMBER() OVER () AS {p}row", "t.*"], of_case)
        yield "),"
        yield "/* The rest of the query answers the rows that the CASE leaves NULL. */"
        yield from Walk(self.traversal, self.inputs).tables()
        yield from self.answers.tables(p)
        answers = [
            f"COALESCE(t.{name}, {answer.of_walk}) AS {answer.name}"
            for name, answer in zip(of_case, self.answers.columns, strict=True)
        ]
        yield _select([*self.kept, *answers], "")
        yield f"FROM {p}rows AS t"
        yield f"LEFT JOIN {p}answers AS a ON a.{p}row = t.{p}row"
        yield from self.answers.joins(p)
        yield f"ORDER BY t.{p}row"


def _select(columns: list[str], indent: str) -> str:
    return f"{indent}SELECT\n" + ",\n".join(f"{indent}  {column}" for column in columns)

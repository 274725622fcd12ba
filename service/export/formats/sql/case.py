"""The tree as a nested CASE. It is NULL for a row that must be blended, or that meets a split left out."""

from collections.abc import Callable, Iterator

import numpy as np

from ....tree import LEAF, Condition, Tree
from ...traversal import Traversal
from .inputs import Inputs
from .literals import day_and_time

MAX_TESTS = 400
"""PostgreSQL compiles a costly query's expressions, in a time that grows much faster than their size."""
_MAX_NESTING = 9
"""SQLite's parser has a small stack, so deeper tests are joined with AND."""


def splits_that_fit(tree: Tree, copies: int) -> set[int]:
    """The splits that most rows pass, as many as so many copies of the CASE can hold."""
    splits = np.flatnonzero(tree.nodes.attribute != LEAF)
    splits = splits[np.argsort(-tree.weights[splits], kind="stable")]
    depths = np.searchsorted(tree.levels, splits, side="right")
    tests = np.diff(tree.nodes.first_child)[splits] * np.maximum(depths - _MAX_NESTING + 1, 1)
    return set(splits[tests.cumsum() * copies <= MAX_TESTS].tolist())


class Case:
    """Gives a row the `answer` of the node at which it ends, which has this SQL type."""

    def __init__(
        self, traversal: Traversal, inputs: Inputs, splits: set[int], answer: Callable[[int], str], type: str
    ) -> None:
        self.traversal, self.inputs, self.splits = traversal, inputs, splits
        self.answer, self.null = answer, f"CAST(NULL AS {type})"

    def expression(self, node: int = 0, indent: str = "  ") -> str:
        if node not in self.splits:
            return self.null if self.traversal.children[node] else self.answer(node)
        inside = indent + "  "
        whens = "".join(f"\n{inside}{when}" for when in self._whens(node, inside, path=""))
        return f"CASE{whens}\n{indent}END"

    def _whens(self, node: int, indent: str, path: str) -> Iterator[str]:
        traversal, attribute = self.traversal, self.traversal.attribute(node)
        for child in traversal.children[node]:
            test = path + self._test(traversal.conditions[child])
            if child in self.splits and traversal.depths[child] >= _MAX_NESTING:
                yield from self._whens(child, indent, path=f"{test} AND ")
                yield f"WHEN {test} THEN NULL"
            else:
                yield f"WHEN {test} THEN {self.expression(child, indent)}"
        if attribute.type == "categorical":
            yield f"WHEN {path}{self.inputs.column(attribute)} IS NOT NULL THEN {self.answer(node)}"

    def _test(self, condition: Condition) -> str:
        inputs, attribute = self.inputs, condition.attribute
        column = inputs.column(attribute)
        if attribute.type == "numeric":
            test = f"{column} {condition.op} {inputs.threshold(condition)}"
        elif attribute.type == "date":
            not_after = inputs.is_not_after(attribute, *day_and_time(condition.threshold))
            test = not_after if condition.op == "<=" else f"NOT {not_after}"
        else:
            values = inputs.values(condition)
            test = f"{column} IN ({', '.join(values)})" if values else "FALSE"
        return f"({test} OR {column} IS NULL)" if condition.takes_missing else test

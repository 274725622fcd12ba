"""The two forms for reading: an indented tree, and one rule for each leaf."""

from collections.abc import Iterator

from ...tree import Condition
from ..labels import amount, one_line, phrase
from ..traversal import Traversal


def write_text(traversal: Traversal) -> Iterator[str]:
    classes = [one_line(name) for name in traversal.tree.classes]

    def answer(node: int) -> str:
        weight, errors = traversal.weights[node], traversal.weights[node] - traversal.hits[node]
        wrong = f"/{amount(errors)}" if errors > weight * 1e-9 else ""
        return f": {classes[traversal.labels[node]]} ({amount(weight)}{wrong})"

    for node in traversal.depth_first():
        ending = "" if traversal.children[node] else answer(node)
        if node:
            yield f"{'|   ' * (traversal.depths[node] - 1)}{phrase(traversal.conditions[node])}{ending}"
        elif ending:
            yield one_line(traversal.tree.target) + ending


def write_rules(traversal: Traversal) -> Iterator[str]:
    def clause(condition: Condition) -> str:
        return f"({phrase(condition)})" if condition.takes_missing else phrase(condition)

    outcomes = [one_line(f"{traversal.tree.target} = {name}") for name in traversal.tree.classes]
    for node, clauses in traversal.rules(clause):
        weight = traversal.weights[node]
        yield (
            f"IF {' AND '.join(clauses) or 'TRUE'} THEN {outcomes[traversal.labels[node]]}"
            f" (support {amount(weight)}, confidence {traversal.hits[node] / weight:.3f})"
        )

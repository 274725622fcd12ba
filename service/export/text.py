"""The two forms for reading: an indented tree, and one rule for each leaf."""

from collections.abc import Iterator

from .outline import Condition, Outline
from .words import amount, one_line, phrase


def write_text(outline: Outline) -> Iterator[str]:
    classes = [one_line(name) for name in outline.tree.classes]

    def verdict(node: int) -> str:
        weight, errors = outline.weights[node], outline.weights[node] - outline.hits[node]
        wrong = f"/{amount(errors)}" if errors > weight * 1e-9 else ""
        return f": {classes[outline.labels[node]]} ({amount(weight)}{wrong})"

    for node in outline.depth_first():
        ending = "" if outline.children[node] else verdict(node)
        if node:
            yield f"{'|   ' * (outline.depths[node] - 1)}{phrase(outline.conditions[node])}{ending}"
        elif ending:
            yield one_line(outline.tree.target) + ending


def write_rules(outline: Outline) -> Iterator[str]:
    def clause(condition: Condition) -> str:
        return f"({phrase(condition)})" if condition.takes_missing else phrase(condition)

    outcomes = [one_line(f"{outline.tree.target} = {name}") for name in outline.tree.classes]
    for node, clauses in outline.rules(clause):
        weight = outline.weights[node]
        yield (
            f"IF {' AND '.join(clauses) or 'TRUE'} THEN {outcomes[outline.labels[node]]}"
            f" (support {amount(weight)}, confidence {outline.hits[node] / weight:.3f})"
        )

"""One rule for each leaf, or the rules that find one class, best first."""

from collections.abc import Iterator

from ...errors import Refusal
from ...table.cells import clean, quote, respell
from ...tree import Condition, Tree
from ..descriptions import ClassDescription, describe
from ..labels import amount, phrase, proportion
from ..traversal import Traversal

_CLASSES_NAMED = 20
_ABOVE_CHANCE = 1 + 1e-9


def write_rules(traversal: Traversal, class_: str | None = None) -> Iterator[str]:
    if class_ is None:
        return _rules_of_all_leaves(traversal)
    return _rules_of_class(traversal, _find_class(traversal.tree, class_))


def _rules_of_all_leaves(traversal: Traversal) -> Iterator[str]:
    description = describe(traversal.tree)
    return (_rule(clauses, description.outcome(node)) for node, clauses in traversal.rules(_clause))


def _rules_of_class(traversal: Traversal, label: int) -> Iterator[str]:
    """The leaves that answer the class, and those in which it is commoner than in all rows.

    A rare class may be no leaf's answer, and the second kind still shows where to look for it.
    """
    tree, weights = traversal.tree, traversal.weights
    hits: list[float] = tree.nodes.counts[:, label].tolist()
    if not hits[0] / weights[0]:
        message = f"None of this tree's training rows has the class {quote(tree.classes[label])}."
        raise Refusal("unknown_class", message, option="class")
    precisions = [found / weight for found, weight in zip(hits, weights, strict=True)]
    rules = sorted(traversal.rules(_clause), key=lambda rule: (-precisions[rule[0]], -weights[rule[0]]))
    found = 0.0
    for rank, (node, clauses) in enumerate(rules):
        lift, answer = precisions[node] / precisions[0], tree.labels[node]
        if rank == 0 or answer == label or lift > _ABOVE_CHANCE:
            found += hits[node]
            figures = (
                f"rows {amount(weights[node])}, precision {proportion(precisions[node])}, lift {lift:.2f}, "
                f"cumulative recall {proportion(found / hits[0])}"
            )
            yield _rule(clauses, ClassDescription(tree).outcome_of_class(node, label, figures))


def _rule(clauses: list[str], outcome: str) -> str:
    return f"IF {' AND '.join(clauses) or 'TRUE'} THEN {outcome}"


def _clause(condition: Condition) -> str:
    return f"({phrase(condition)})" if condition.takes_missing else phrase(condition)


def _find_class(tree: Tree, name: str) -> int:
    (known,) = respell([clean(name)], tree.classes)
    if known not in tree.classes:
        listed = ", ".join(map(quote, tree.classes[:_CLASSES_NAMED]))
        if len(tree.classes) > _CLASSES_NAMED:
            listed += f" and {len(tree.classes) - _CLASSES_NAMED:,} more"
        message = f"This tree has no class {quote(name)}. Its classes are {listed}."
        raise Refusal("unknown_class", message, option="class")
    return tree.classes.index(known)

"""The nodes of a classification tree, in words and colours."""

from functools import cached_property
from typing import Any

from ...tree import LEAF, TOLERANCE, Tree
from ..colours import class_bar, colour
from ..labels import amount, one_line, proportion
from .description import Stripe


class ClassDescription:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def leaf(self, node: int) -> str:
        support = self._share_of_rows(node) if self._has_minorities else self._rows_and_errors(node)
        return f"{self._name(node)} ({support}){self._probability(node, self.tree.labels[node])}"

    def outcome(self, node: int) -> str:
        weight = self.tree.weights.item(node)
        figures = f"support {amount(weight)}, confidence {self._hits(node) / weight:.3f}"
        return self.outcome_of_class(node, self.tree.labels[node], figures)

    def outcome_of_class(self, node: int, label: int, figures: str) -> str:
        """The class need not be the node's answer."""
        tree = self.tree
        figures += self._probability(node, label)
        if label != tree.labels[node]:
            figures += f"; the tree answers {self._name(node)}"
        return one_line(f"{tree.target} = {tree.classes[label]} ({figures})")

    def head(self) -> dict[str, Any]:
        return {"target": self.tree.target, "classes": list(self.tree.classes)}

    def fields(self, node: int) -> dict[str, Any]:
        tree = self.tree
        fields = {"class": tree.classes[tree.labels[node]], "counts": tree.nodes.counts[node].tolist()}
        return fields | {"probabilities": tree.probabilities[node].tolist()} if tree.adjusted else fields

    def lines(self, node: int) -> tuple[str, str]:
        tree, name, support = self.tree, self._name(node), self._share_of_rows(node)
        if tested := tree.attribute(node):
            return one_line(tested.name), f"{support} are {name}"
        if tree.adjusted:
            return name, f"{support}, p = {proportion(tree.probabilities.item(node, tree.labels[node]), 2)}"
        return name, support

    def colour(self, node: int) -> str:
        return colour(self.tree.labels[node])

    def bar(self, node: int) -> list[Stripe]:
        classes, counts = self.tree.classes, self.tree.nodes.counts[node].tolist()
        return [
            Stripe(start, length, colour(label), one_line(f"{classes[label]}: {amount(counts[label])}"))
            for label, start, length in class_bar(counts)
        ]

    def legend(self) -> list[tuple[str, str]]:
        return [(colour(label), one_line(name)) for label, name in enumerate(self.tree.classes)]

    @cached_property
    def _has_minorities(self) -> bool:
        """Where a leaf answers a minority, as under costs, `yes (410/316)` would read as a mistake."""
        counts = self.tree.nodes.counts
        is_minority = counts.max(axis=1) - counts[range(len(counts)), self.tree.labels] > TOLERANCE
        return bool(is_minority[self.tree.nodes.attribute == LEAF].any())

    def _name(self, node: int) -> str:
        return one_line(self.tree.classes[self.tree.labels[node]])

    def _hits(self, node: int) -> float:
        """The training weight of the node's own class."""
        return self.tree.nodes.counts.item(node, self.tree.labels[node])

    def _share_of_rows(self, node: int) -> str:
        """As in `23% of 410`."""
        weight = self.tree.weights.item(node)
        return f"{proportion(self._hits(node) / weight, 0, '%')} of {amount(weight)}"

    def _rows_and_errors(self, node: int) -> str:
        weight = self.tree.weights.item(node)
        errors = weight - self._hits(node)
        return f"{amount(weight)}/{amount(errors)}" if errors > weight * 1e-9 else amount(weight)

    def _probability(self, node: int, label: int) -> str:
        """Only where it is not the class's share of the rows."""
        tree = self.tree
        return f", probability {proportion(tree.probabilities.item(node, label))}" if tree.adjusted else ""

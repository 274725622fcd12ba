"""A tree as plain Python lists, and the orders in which the formats walk it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..table import Attribute
from ..tree import LEAF, NO_CHILD, Condition, Rule, Tree, extend_rule
from ..tree.class_choice import for_kernels

Clauses = dict[Attribute, str]


class Traversal:
    """Each list is indexed by node."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.weights: list[float] = tree.weights.tolist()
        self.parents: list[int] = tree.parents.tolist()
        self.depths: list[int] = np.repeat(np.arange(tree.depth + 1), np.diff(tree.levels)).tolist()
        self.children = [range(*bounds) for bounds in pairwise(tree.nodes.first_child.tolist())]

    @cached_property
    def conditions(self) -> dict[int, Condition]:
        """The condition that leads to each node but the root."""
        return dict(enumerate(self.tree.conditions(range(1, len(self.tree))), start=1))

    @cached_property
    def blends(self) -> list[bool]:
        """Whether a row that lacks the tested value is shared among the node's children."""
        nodes = self.tree.nodes
        return ((nodes.attribute != LEAF) & (nodes.missing_child == NO_CHILD)).tolist()

    @cached_property
    def costs(self) -> np.ndarray | None:
        """The tree's costs, on the scale on which the service decides ties."""
        return None if self.tree.costs is None else for_kernels(self.tree.costs)

    def share_of_missing(self, child: int) -> float:
        """How much of a row that lacks the parent's attribute goes to this child."""
        parent = self.parents[child]
        if self.blends[parent]:
            return self.weights[child] / self.weights[parent]
        return float(self.conditions[child].takes_missing)

    def may_end_at(self, node: int) -> bool:
        """Rows end at a leaf, and at a split that has no branch for their category."""
        return not self.children[node] or self.attribute(node).type == "categorical"

    def attribute(self, node: int) -> Attribute:
        """The attribute that an inner node tests."""
        return self.conditions[self.children[node].start].attribute

    def joined_probabilities(
        self, write: Callable[[int, int], str], separator: str = "", with_zeros: bool = False
    ) -> list[str]:
        """For each node, `write(node, label)` of the classes that are possible there."""
        nodes, labels = np.nonzero((self.tree.probabilities > 0) | with_zeros)
        parts = list(map(write, nodes.tolist(), labels.tolist()))
        bounds = np.searchsorted(nodes, np.arange(len(self.tree) + 1)).tolist()
        return [separator.join(parts[start:end]) for start, end in pairwise(bounds)]

    def depth_first(self) -> Iterator[int]:
        stack = [0]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children[node]))

    def rules(self, write: Callable[[Condition], str]) -> Iterator[tuple[int, list[str]]]:
        """Each leaf, with the written conditions of its path, one for each attribute."""

        def descend(rule: Rule, clauses: Clauses, condition: Condition) -> tuple[Rule, Clauses]:
            rule = extend_rule(rule, condition)
            return rule, {**clauses, condition.attribute: write(rule[condition.attribute])}

        path: list[tuple[Rule, Clauses]] = [({}, {})]  # one item for each depth down to the node
        for node in self.depth_first():
            if node:
                del path[self.depths[node] :]
                path.append(descend(*path[-1], self.conditions[node]))
            if not self.children[node]:
                _, clauses = path[-1]
                yield node, list(clauses.values())

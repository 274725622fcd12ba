"""A tree as plain Python lists, and the orders in which the formats walk it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..table import Attribute
from ..tree import Condition, Rule, Tree, extend_rule

Clauses = dict[Attribute, str]


class Traversal:
    """Each list is indexed by node. `hits` is the training weight of the node's own class."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        counts, labels = tree.nodes.counts, tree.labels
        self.labels: list[int] = labels.tolist()
        self.weights: list[float] = tree.weights.tolist()
        self.hits: list[float] = counts[np.arange(len(tree)), labels].tolist()
        self.parents: list[int] = tree.parents.tolist()
        self.depths: list[int] = np.repeat(np.arange(tree.depth + 1), np.diff(tree.levels)).tolist()
        self.children = [range(*bounds) for bounds in pairwise(tree.nodes.first_child.tolist())]

    @cached_property
    def conditions(self) -> dict[int, Condition]:
        """The condition that leads to each node but the root."""
        return dict(enumerate(self.tree.conditions(range(1, len(self.tree))), start=1))

    def attribute(self, node: int) -> Attribute:
        """The attribute that an inner node tests."""
        return self.conditions[self.children[node].start].attribute

    def stop(self, node: int) -> Condition | None:
        """The condition under which a row ends at an inner node: its category has no branch."""
        if not self.children[node] or self.attribute(node).type != "categorical":
            return None
        routed = [category for child in self.children[node] for category in self.conditions[child].categories]
        return Condition(self.attribute(node), categories=routed, negated=True)

    def joined_counts(
        self, write: Callable[[int, float], str], separator: str = "", with_zeros: bool = False
    ) -> list[str]:
        """For each node, `write(label, weight)` of the classes that it holds."""
        counts = self.tree.nodes.counts
        nodes, labels = np.nonzero((counts > 0) | with_zeros)
        parts = list(map(write, labels.tolist(), counts[nodes, labels].tolist()))
        bounds = np.searchsorted(nodes, np.arange(len(counts) + 1)).tolist()
        return [separator.join(parts[start:end]) for start, end in pairwise(bounds)]

    def depth_first(self) -> Iterator[int]:
        stack = [0]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(self.children[node]))

    def rules(
        self, write: Callable[[Condition], str], with_stops: bool = False
    ) -> Iterator[tuple[int, list[str]]]:
        """Each node where rows end, with the written conditions of its path, one for each attribute."""

        def descend(rule: Rule, clauses: Clauses, condition: Condition) -> tuple[Rule, Clauses]:
            rule = extend_rule(rule, condition)
            return rule, {**clauses, condition.attribute: write(rule[condition.attribute])}

        path: list[tuple[Rule, Clauses]] = [({}, {})]  # one item for each depth down to the node
        for node in self.depth_first():
            if node:
                del path[self.depths[node] :]
                path.append(descend(*path[-1], self.conditions[node]))
            rule, clauses = path[-1]
            if not self.children[node]:
                yield node, list(clauses.values())
            elif with_stops and (stop := self.stop(node)):
                _, clauses = descend(rule, clauses, stop)
                yield node, list(clauses.values())

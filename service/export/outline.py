"""A tree as plain Python lists, which the formats can walk without paying for NumPy scalars."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ..table import Attribute
from ..tree import LEAF, Tree


class Condition(NamedTuple):
    """What one test, or all the tests on a path, ask of one attribute."""

    attribute: Attribute
    takes_missing: bool = False
    above: float = -inf
    at_most: float = inf
    categories: Sequence[str] = ()
    negated: bool = False
    """Whether the value must be none of the categories, rather than one of them."""

    def narrowed(self, later: "Condition") -> "Condition":
        """What passes both this branch's condition and one further down."""
        categories = self.categories
        if categories:
            listed = set(later.categories)
            categories = [category for category in categories if (category in listed) != later.negated]
        return Condition(
            self.attribute,
            self.takes_missing and later.takes_missing,
            max(self.above, later.above),
            min(self.at_most, later.at_most),
            categories,
        )


def branch_conditions(tree: Tree, nodes: range) -> list[Condition]:
    """The condition that leads to each child of these nodes, in the order of the children's ids."""
    arrays, span, fenced = tree.nodes, slice(nodes.start, nodes.stop), slice(nodes.start, nodes.stop + 1)
    first_child, first_route = arrays.first_child[fenced].tolist(), arrays.first_route[fenced].tolist()
    routed = slice(first_route[0], first_route[-1])
    codes: dict[int, list[int]] = {}
    for child, code in zip(
        arrays.route_child[routed].tolist(), arrays.route_category[routed].tolist(), strict=True
    ):
        codes.setdefault(child, []).append(code)

    conditions = []
    tests = (array[span].tolist() for array in (arrays.attribute, arrays.threshold, arrays.missing_child))
    for index, threshold, missing, (first, end) in zip(*tests, pairwise(first_child), strict=True):
        if index == LEAF:
            continue
        attribute = tree.attributes[index]
        if attribute.type == "categorical":
            for child in range(first, end):
                categories = [attribute.categories[code] for code in codes.get(child, ())]
                conditions.append(Condition(attribute, missing == child, -inf, inf, categories))
        else:
            conditions.append(Condition(attribute, missing == first, -inf, threshold))
            conditions.append(Condition(attribute, missing == first + 1, threshold))
    return conditions


class Outline:
    """Lists indexed by node."""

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
        return dict(enumerate(branch_conditions(self.tree, range(len(self.tree))), start=1))

    def attribute(self, node: int) -> Attribute:
        """The attribute that an inner node tests."""
        return self.conditions[self.children[node].start].attribute

    def stop(self, node: int) -> Condition | None:
        """The condition under which a row ends at an inner node: its category has no branch."""
        if not self.children[node] or self.attribute(node).type != "categorical":
            return None
        routed = [category for child in self.children[node] for category in self.conditions[child].categories]
        return Condition(self.attribute(node), categories=routed, negated=True)

    def joined_counts(self, write: Callable[[int, float], str], with_zeros: bool = False) -> list[str]:
        """For each node, `write(label, weight)` of the classes that it holds."""
        counts = self.tree.nodes.counts
        nodes, labels = np.nonzero((counts > 0) | with_zeros)
        parts = list(map(write, labels.tolist(), counts[nodes, labels].tolist()))
        bounds = np.searchsorted(nodes, np.arange(len(counts) + 1)).tolist()
        return ["".join(parts[start:end]) for start, end in pairwise(bounds)]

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
        merged: dict[Attribute, Condition] = {}
        written: dict[Attribute, str] = {}
        replaced: list[tuple[Attribute, Condition | None, str]] = []

        def descend(condition: Condition) -> None:
            attribute = condition.attribute
            earlier = merged.get(attribute)
            replaced.append((attribute, earlier, written.get(attribute, "")))
            merged[attribute] = condition = earlier.narrowed(condition) if earlier else condition
            written[attribute] = write(condition)

        for node in self.depth_first():
            while replaced and len(replaced) >= self.depths[node]:
                attribute, earlier, text = replaced.pop()
                if earlier:
                    merged[attribute], written[attribute] = earlier, text
                else:
                    del merged[attribute], written[attribute]
            if node:
                descend(self.conditions[node])
            if not self.children[node]:
                yield node, list(written.values())
            elif with_stops and (stop := self.stop(node)):
                descend(stop)
                yield node, list(written.values())

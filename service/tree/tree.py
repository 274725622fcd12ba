"""A tree as flat arrays. It knows nothing of how it was learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from ..table import Attribute, Conventions

LEAF = -1
NO_CHILD = -1
TOLERANCE = 1e-6
"""Weights and scores closer than this are equal. Data values are always compared exactly."""


class Nodes(NamedTuple):
    """Nodes in breadth-first order, so siblings are neighbours and each depth is one stretch.

    A threshold node has two children: at most the threshold, then above it.
    A categorical node has routes, in category order; a category without one stops at the node.
    """

    counts: np.ndarray  # (nodes, classes) training weight
    attribute: np.ndarray  # (nodes,) index into the tree's attributes, or LEAF
    threshold: np.ndarray  # (nodes,) NaN unless the node tests a number or a date
    first_child: np.ndarray  # (nodes + 1,) node n has children first_child[n] up to first_child[n + 1]
    missing_child: np.ndarray  # (nodes,) where a missing value goes; NO_CHILD blends all children
    first_route: np.ndarray  # (nodes + 1,) likewise, into the next two
    route_category: np.ndarray  # (routes,)
    route_child: np.ndarray  # (routes,)
    gain: np.ndarray  # (nodes,) of the split, when it was chosen
    score: np.ndarray  # (nodes,)
    raised: np.ndarray  # (nodes,) whether pruning sent the split other rows than it was chosen on


class Branch(NamedTuple):
    node: int
    op: Literal["<=", ">", "in"]
    threshold: float | None
    categories: Sequence[str]
    takes_missing: bool


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: Nodes
    attributes: Sequence[Attribute]
    target: str
    classes: Sequence[str]
    conventions: Conventions = field(default_factory=Conventions)
    criterion: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    selection: Mapping[str, Any] | None = None
    """What `auto` tried before it chose this criterion and these options."""

    def __len__(self) -> int:
        return len(self.nodes.attribute)

    @cached_property
    def tested(self) -> np.ndarray:
        """The indices of the attributes that some node tests, ascending."""
        return np.flatnonzero(np.bincount(self.nodes.attribute + 1)[1:])

    @cached_property
    def inputs(self) -> list[Attribute]:
        """The attributes that a prediction needs."""
        return [self.attributes[index] for index in self.tested]

    @cached_property
    def levels(self) -> list[int]:
        """The first node of each depth, then the number of nodes."""
        starts = [0, 1]
        while starts[-1] < len(self):
            starts.append(int(self.nodes.first_child[starts[-1]]))
        return starts

    @property
    def depth(self) -> int:
        return len(self.levels) - 2

    @property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.nodes.attribute == LEAF))

    @cached_property
    def parents(self) -> np.ndarray:
        """Each node's parent; -1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self)), np.diff(self.nodes.first_child)))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.nodes.counts.sum(axis=1)

    @cached_property
    def labels(self) -> np.ndarray:
        """Each node's class: the first of those that tie for the most weight."""
        counts = self.nodes.counts
        return np.argmax(counts >= counts.max(axis=1, keepdims=True) - TOLERANCE, axis=1)

    def children(self, node: int) -> range:
        return range(self.nodes.first_child[node], self.nodes.first_child[node + 1])

    def branches(self, node: int) -> list[Branch]:
        nodes, children = self.nodes, self.children(node)
        if not children:
            return []
        attribute, missing = self.attributes[nodes.attribute[node]], int(nodes.missing_child[node])
        if attribute.type != "categorical":
            threshold, (below, above) = float(nodes.threshold[node]), children
            return [
                Branch(below, "<=", threshold, (), missing == below),
                Branch(above, ">", threshold, (), missing == above),
            ]
        groups: dict[int, list[str]] = {child: [] for child in children}
        for route in range(nodes.first_route[node], nodes.first_route[node + 1]):
            groups[nodes.route_child[route]].append(attribute.categories[nodes.route_category[route]])
        return [Branch(child, "in", None, group, missing == child) for child, group in groups.items()]

    def trimmed(self, max_depth: int) -> "Tree":
        """The same tree with the nodes at `max_depth` made leaves. Node ids stay."""
        if max_depth >= self.depth:
            return self
        inner, size = self.levels[max_depth], self.levels[max_depth + 1]
        nodes, routes = self.nodes, self.nodes.first_route[self.levels[max_depth]]

        def cut(array: np.ndarray, fill: float, length: int = size) -> np.ndarray:
            return np.concatenate([array[:inner], np.full(length - inner, fill, array.dtype)])

        kept = Nodes(
            nodes.counts[:size],
            cut(nodes.attribute, LEAF),
            cut(nodes.threshold, np.nan),
            cut(nodes.first_child, size, size + 1),
            cut(nodes.missing_child, NO_CHILD),
            cut(nodes.first_route, routes, size + 1),
            nodes.route_category[:routes],
            nodes.route_child[:routes],
            cut(nodes.gain, 0),
            cut(nodes.score, 0),
            cut(nodes.raised, False),
        )
        return replace(self, nodes=kept)

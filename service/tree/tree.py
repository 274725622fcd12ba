"""A tree as flat arrays. It knows nothing of how it was learned."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from ..table import LATEST, Attribute, Conventions

LEAF = -1
NO_CHILD = -1
TOLERANCE = 1e-6
"""Weights and scores closer than this are equal. Data values are always compared exactly."""
HIGHEST = {"numeric": sys.float_info.max, "date": float(LATEST)}
"""The threshold that every value passes, for a split of known values from missing ones."""


def offsets(sizes: np.ndarray | Sequence[int], start: int = 0) -> np.ndarray:
    """Where each of some stretches begins when they lie end to end, then where the last one ends."""
    return np.append(start, sizes).cumsum(dtype=np.int64)


def first_best(weights: np.ndarray) -> np.ndarray:
    """For each row, the first of the classes that tie for the most weight."""
    return np.argmax(weights >= weights.max(axis=1, keepdims=True) - TOLERANCE, axis=1)


def entropy(counts: np.ndarray) -> np.ndarray:
    """The entropy in bits of the class weights along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
    return np.abs((shares * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)).sum(axis=-1))


def informative_value(bits: Any, classes: int) -> Any:
    """Shannon and Wiener's V: 1 for a pure set, 0 when all classes are equally likely."""
    return 1 - bits / np.log2(max(classes, 2))


class Nodes(NamedTuple):
    """Nodes in breadth-first order, so siblings are neighbours and each depth is one stretch.

    A threshold node has two children: at most the threshold, then above it.
    A categorical node has routes, in category order; a category without one stops at the node.
    Indices are int64 and figures float64, so that the kernels are compiled once.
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
    def input_of(self) -> np.ndarray:
        """For each node that splits, its attribute's index into `inputs`."""
        return np.searchsorted(self.tested, self.nodes.attribute)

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

    @property
    def summary(self) -> dict[str, int]:
        return {"nodes": len(self), "leaves": self.leaves, "depth": self.depth}

    @cached_property
    def parents(self) -> np.ndarray:
        """Each node's parent; -1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self)), np.diff(self.nodes.first_child)))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.nodes.counts.sum(axis=1)

    @cached_property
    def labels(self) -> np.ndarray:
        """Each node's index into `classes`."""
        return first_best(self.nodes.counts)

    @cached_property
    def entropies(self) -> np.ndarray:
        return entropy(self.nodes.counts)

    @cached_property
    def entropy_removed(self) -> np.ndarray:
        """The bits a training row that each node's split takes off the tree's entropy."""
        held = self.entropies * self.weights / self.weights[0]
        left = np.bincount(self.parents[1:], held[1:], len(self))
        return np.where(self.nodes.attribute == LEAF, 0, np.maximum(held - left, 0))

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

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        path = [node]
        while path[-1]:
            path.append(int(self.parents[path[-1]]))
        return path[::-1]

    def trimmed(self, max_depth: int) -> "Tree":
        """The same tree with the nodes at `max_depth` made leaves. Node ids stay."""
        if max_depth >= self.depth:
            return self
        return self.keeping(np.arange(len(self)) < self.levels[max_depth])

    def keeping(self, splits: np.ndarray) -> "Tree":
        """The tree in which only the nodes marked in `splits` still split."""
        nodes, splits = self.nodes, splits & (self.nodes.attribute != LEAF)
        for start, end in pairwise(self.levels[1:]):
            splits[start:end] &= splits[self.parents[start:end]]
        kept = np.append(True, splits[self.parents[1:]])
        new_id = np.cumsum(kept) - 1
        routes = np.repeat(splits, np.diff(nodes.first_route))

        def of_splits(array: np.ndarray, at_leaves: float) -> np.ndarray:
            return np.where(splits, array, at_leaves)[kept]

        smaller = Nodes(
            counts=nodes.counts[kept],
            attribute=of_splits(nodes.attribute, LEAF),
            threshold=of_splits(nodes.threshold, np.nan),
            first_child=offsets(of_splits(np.diff(nodes.first_child), 0), start=1),
            missing_child=of_splits(
                np.where(nodes.missing_child == NO_CHILD, NO_CHILD, new_id[nodes.missing_child]), NO_CHILD
            ),
            first_route=offsets(of_splits(np.diff(nodes.first_route), 0)),
            route_category=nodes.route_category[routes],
            route_child=new_id[nodes.route_child[routes]],
            gain=of_splits(nodes.gain, 0),
            score=of_splits(nodes.score, 0),
            raised=of_splits(nodes.raised, False),
        )
        return replace(self, nodes=smaller)

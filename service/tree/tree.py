"""A tree as flat arrays. It knows nothing of how it was learned."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..table import LATEST, Attribute, Conventions, Task
from .class_choice import choose_classes, cost_matrix
from .condition import Condition, Rule, extend_rule

LEAF = -1
NO_CHILD = -1
HIGHEST = {"numeric": sys.float_info.max, "date": float(LATEST)}
"""The threshold that every value passes, for a split of known values from missing ones."""
_COUNTS_AT_ONCE = 1 << 19
"""Working out entropies takes three copies of the counts, so a large table is done in parts."""


def offsets(sizes: np.ndarray | Sequence[int], start: int = 0) -> np.ndarray:
    """Where each of some slices of these sizes begins when they lie end to end, then where the last ends."""
    return np.append(start, sizes).cumsum(dtype=np.int64)


def entropy(counts: np.ndarray) -> np.ndarray:
    """The entropy in bits of the class weights along the last axis."""
    if counts.ndim > 1 and len(counts) > 1 and counts.size > _COUNTS_AT_ONCE:
        return np.concatenate([entropy(half) for half in np.array_split(counts, 2)])
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
    return np.abs((shares * np.log2(shares, out=np.zeros_like(shares), where=shares > 0)).sum(axis=-1))


def informative_value(bits: Any, classes: int) -> Any:
    """Shannon and Wiener's V: 1 for a pure set, 0 when all classes are equally likely."""
    return 1 - bits / np.log2(max(classes, 2))


class Nodes(NamedTuple):
    """Nodes in breadth-first order, so siblings are neighbours and each depth is one slice.

    A threshold node has two children: at most the threshold, then above it.
    A categorical node has routes, in category order; a category without one stops at the node.
    Indices are int64 and figures float64, so that the kernels are compiled once.
    """

    counts: np.ndarray  # (nodes, classes) training weight; in regression, one column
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


class Estimates(NamedTuple):
    """What the nodes of a regression tree know of the target. Each array is (nodes,)."""

    mean: np.ndarray  # of the training rows, like the next
    deviation: np.ndarray
    value: np.ndarray  # what a row gets if it ends at the node: the mean, unless shrinkage has moved it
    lower: np.ndarray  # the interval that should hold 90% of new rows
    upper: np.ndarray


@dataclass(frozen=True, eq=False)
class Tree:
    """A regression tree has `estimates`. It has no `classes`, and so no probabilities, labels or costs."""

    nodes: Nodes
    attributes: Sequence[Attribute]
    target: str
    classes: Sequence[str]
    conventions: Conventions = field(default_factory=Conventions)
    criterion: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    selection: Mapping[str, Any] | None = None
    """What `auto` tried before it chose this criterion and these options."""
    adjusted_probabilities: np.ndarray | None = None
    """(nodes, classes), if shrinkage or class weights make them differ from the proportions of the counts."""
    built_with: Mapping[str, str] | None = None
    """The version of each package that made the tree."""
    training: Mapping[str, Any] | None = None
    """A profile of the training rows, against which drift is measured."""
    estimates: Estimates | None = None

    def __len__(self) -> int:
        return len(self.nodes.attribute)

    @property
    def task(self) -> Task:
        return "regression" if self.estimates else "classification"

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

    @property
    def adjusted(self) -> bool:
        return self.adjusted_probabilities is not None

    @cached_property
    def probabilities(self) -> np.ndarray:
        """(nodes, classes): what a row gets if it ends at the node."""
        adjusted = self.adjusted_probabilities
        return self.nodes.counts / self.weights[:, None] if adjusted is None else adjusted

    @cached_property
    def costs(self) -> np.ndarray | None:
        """(actual, predicted), unless every error costs the same."""
        costs = self.options.get("costs")
        return cost_matrix(costs, self.classes) if costs else None

    @cached_property
    def labels(self) -> np.ndarray:
        """Each node's index into `classes`."""
        return choose_classes(self.probabilities if self.adjusted else self.nodes.counts, self.costs)

    @cached_property
    def entropies(self) -> np.ndarray:
        return entropy(self.nodes.counts)

    @cached_property
    def impurities(self) -> np.ndarray:
        """Each node's entropy, or in regression its variance."""
        return self.estimates.deviation**2 if self.estimates else self.entropies

    @cached_property
    def impurity_removed(self) -> np.ndarray:
        """By how much each node's split lowers the mean impurity of all training rows."""
        held = self.impurities * self.weights / self.weights[0]
        left = np.bincount(self.parents[1:], held[1:], len(self))
        return np.where(self.nodes.attribute == LEAF, 0, np.maximum(held - left, 0))

    @property
    def importances(self) -> np.ndarray:
        """Each attribute's share of all the impurity that the splits remove."""
        removed = np.bincount(self.nodes.attribute + 1, self.impurity_removed, len(self.attributes) + 1)[1:]
        return removed / (removed.sum() or 1)

    @cached_property
    def _categories_by_child(self) -> tuple[list[str], np.ndarray]:
        """The category of every route, sorted by the child that it leads to, and each child's offset."""
        nodes, order = self.nodes, np.argsort(self.nodes.route_child, kind="stable")
        tested = nodes.attribute[self.parents[nodes.route_child]]
        routes = zip(tested[order].tolist(), nodes.route_category[order].tolist(), strict=True)
        categories = [self.attributes[index].categories[code] for index, code in routes]
        return categories, offsets(np.bincount(nodes.route_child, minlength=len(self)))

    def children(self, node: int) -> range:
        return range(self.nodes.first_child[node], self.nodes.first_child[node + 1])

    def attribute(self, node: int) -> Attribute | None:
        """The attribute that a node tests, or None for a leaf."""
        index = self.nodes.attribute[node]
        return None if index == LEAF else self.attributes[index]

    def conditions(self, children: Sequence[int]) -> list[Condition]:
        """The condition of the branch that leads to each of these nodes. The root has none."""
        nodes, ids = self.nodes, np.array(children, np.int64)
        parents = self.parents[ids]
        routed, starts = self._categories_by_child
        columns = (
            nodes.attribute[parents],
            nodes.threshold[parents],
            nodes.first_child[parents],
            nodes.missing_child[parents],
            starts[ids],
            starts[ids + 1],
        )
        conditions = []
        rows = zip(children, *(column.tolist() for column in columns), strict=True)
        for node, index, threshold, first_child, missing_child, start, end in rows:
            attribute, above, at_most = self.attributes[index], -inf, inf
            categories: Sequence[str] = ()
            if attribute.type == "categorical":
                categories = routed[start:end]
            elif node == first_child:
                at_most = threshold
            else:
                above = threshold
            conditions.append(Condition(attribute, above, at_most, categories, node == missing_child, node))
        return conditions

    def branches(self, node: int) -> list[Condition]:
        """The conditions that lead from a node to its children."""
        return self.conditions(self.children(node))

    def rule(self, node: int) -> Rule:
        """What the path to a node asks of each attribute."""
        empty: Rule = {}
        return reduce(extend_rule, self.conditions(self.path(node)[1:]), empty)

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
        missing_child = np.where(nodes.missing_child == NO_CHILD, NO_CHILD, new_id[nodes.missing_child])
        routes = np.repeat(splits, np.diff(nodes.first_route))

        def of_splits(array: np.ndarray, at_leaves: float) -> np.ndarray:
            return np.where(splits, array, at_leaves)[kept]

        smaller = Nodes(
            counts=nodes.counts[kept],
            attribute=of_splits(nodes.attribute, LEAF),
            threshold=of_splits(nodes.threshold, np.nan),
            first_child=offsets(of_splits(np.diff(nodes.first_child), 0), start=1),
            missing_child=of_splits(missing_child, NO_CHILD),
            first_route=offsets(of_splits(np.diff(nodes.first_route), 0)),
            route_category=nodes.route_category[routes],
            route_child=new_id[nodes.route_child[routes]],
            gain=of_splits(nodes.gain, 0),
            score=of_splits(nodes.score, 0),
            raised=of_splits(nodes.raised, False),
        )
        probabilities = self.probabilities[kept] if self.adjusted else None
        estimates = Estimates(*(each[kept] for each in self.estimates)) if self.estimates else None
        return replace(self, nodes=smaller, adjusted_probabilities=probabilities, estimates=estimates)

"""The node that is being split, as the splitter sees it."""

from typing import NamedTuple

import numpy as np

from ...kernels import inlined
from .xlogx import xlogx

SCORE_TOLERANCE = 1e-9
"""Relative, since scores have any scale, and neighbouring cuts of a large node differ by little."""


class NodeSamples(NamedTuple):
    packed: np.ndarray
    weights: np.ndarray
    unit_weights: bool  # whether every weight is 1
    entries: np.ndarray  # (sorted slots, capacity), in which this node's begin at `start`
    start: int


class StatsBuffers(NamedTuple):
    """The arrays of a NodeStats, which every node of a tree uses in its turn."""

    totals: np.ndarray
    labels: np.ndarray
    index_of: np.ndarray
    factors: np.ndarray
    distances: np.ndarray
    xlogx_table: np.ndarray

    @classmethod
    def of(cls, width: int, rows: int, xlogx_table: np.ndarray) -> "StatsBuffers":
        labels, index_of = np.zeros((2, width), np.uint32)
        return cls(np.empty(width), labels, index_of, np.empty(width), np.empty(rows), xlogx_table)


class NodeStats(NamedTuple):
    """Impurity is entropy or variance times weight, so that the impurities of a split's branches add up."""

    regression: bool
    weight: float
    impurity: float
    tolerance: float  # gains closer than this are equal
    whole: bool  # whether all totals are whole numbers, even once they are weighted
    weighted: bool  # whether there are class weights
    totals: np.ndarray  # like all totals from here on, they leave out the classes that the node lacks
    labels: np.ndarray  # the class at each index of the totals
    index_of: np.ndarray  # the index of each class
    factors: np.ndarray  # by index: class weights, scaled so that they leave the node's weight as it is
    distances: np.ndarray  # in regression, by position: each sample's target less the node's mean
    xlogx_table: np.ndarray


class ScanBuffers(NamedTuple):
    """Scratch totals for one attribute."""

    known: np.ndarray  # of the samples that the split sends one way or the other
    missing: np.ndarray
    below: np.ndarray
    terms: np.ndarray  # for the target's own use
    doubles: np.ndarray  # `below` and `known` again, for a scan to work on
    integers: np.ndarray  # likewise
    branches: np.ndarray  # the two sides of the chosen cut, end to end

    @classmethod
    def of(cls, width: int) -> "ScanBuffers":
        known, missing, below, terms = np.empty((4, width))
        doubles, integers = np.empty((2, width)), np.empty((2, width), np.int64)
        return cls(known, missing, below, terms, doubles, integers, np.empty(2 * width))


class Scan(NamedTuple):
    below: np.ndarray  # the totals below the cut
    known: np.ndarray  # the totals of both sides
    terms: np.ndarray  # scratch space


@inlined
def weight_xlogx(node: NodeStats, weight: float) -> float:
    return xlogx(int(weight), node.xlogx_table) if node.whole else xlogx(weight, node.xlogx_table)


@inlined
def split_information(node: NodeStats, known: float, terms: float) -> float:
    """For branches whose weights add up to `known`, and whose `weight_xlogx` add up to `terms`."""
    return (weight_xlogx(node, node.weight) - terms - weight_xlogx(node, node.weight - known)) / node.weight

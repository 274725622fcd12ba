"""The document's list of nodes as JSON, without a Python object for each node.

orjson spells every number and name once; a kernel then copies those pieces into place. Plain dicts would add
a sixth to a large run. A test holds the branches equal to `Condition.as_json`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import orjson

from ..kernels import inlined, kernel
from ..table import format_date
from .tree import LEAF, Nodes, Tree, offsets

_PUNCTUATION = 200
"""More bytes than one node, with the branch that leads to it, has between its pieces."""


class Pieces(NamedTuple):
    """Bits of JSON, each followed by one byte that is not part of it."""

    text: np.ndarray
    starts: np.ndarray


class Spelling(NamedTuple):
    ids: Pieces  # by node, like the next three
    counts: Pieces
    probabilities: Pieces  # none unless they are adjusted
    entropies: Pieces
    gains: Pieces  # by split, like the next two
    scores: Pieces
    thresholds: Pieces
    classes: Pieces
    names: Pieces  # by input
    categories: Pieces  # of all inputs, end to end


def write_nodes(tree: Tree) -> memoryview:
    """The nodes as JSON objects, with commas between them."""
    nodes, splits = tree.nodes, tree.nodes.attribute != LEAF
    spelling = Spelling(
        _numbers(np.arange(len(tree))),
        _numbers(nodes.counts.ravel(), together=len(tree.classes)),
        _numbers(tree.probabilities.ravel() if tree.adjusted else np.empty(0), together=len(tree.classes)),
        _numbers(tree.entropies),
        _numbers(nodes.gain[splits]),
        _numbers(nodes.score[splits]),
        _thresholds(tree, splits),
        _values(tree.classes),
        _values(attribute.name for attribute in tree.inputs),
        _values(category for attribute in tree.inputs for category in attribute.categories),
    )
    first_category = offsets([len(attribute.categories) for attribute in tree.inputs])
    categories = nodes.route_category + np.repeat(first_category[tree.input_of], np.diff(nodes.first_route))
    by_child = np.argsort(nodes.route_child, kind="stable")
    size = (
        _PUNCTUATION * len(tree)
        + 2 * sum(len(pieces.text) for pieces in spelling)
        + np.diff(spelling.classes.starts)[tree.labels].sum()
        + np.diff(spelling.names.starts)[tree.input_of[splits]].sum()
        + np.diff(spelling.categories.starts)[categories].sum()
    )
    out = np.empty(size, np.uint8)
    routes = categories[by_child], nodes.route_child[by_child]
    return out[: _write(out, nodes, tree.labels, tree.input_of, *routes, spelling)].data


def _numbers(numbers: np.ndarray, together: int = 1) -> Pieces:
    if (np.abs(numbers) < 2**53).all() and (numbers == (whole := numbers.astype(np.int64))).all():
        numbers = whole
    text = np.frombuffer(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8)
    commas = np.flatnonzero(text == ord(","))[together - 1 :: together]
    return Pieces(text, np.concatenate(([1], commas + 1, [len(text)])))


def _values(values: Iterable[str | float]) -> Pieces:
    spelled = [orjson.dumps(value) for value in values]
    return Pieces(np.frombuffer(b",".join(spelled), np.uint8), offsets([len(text) + 1 for text in spelled]))


def _thresholds(tree: Tree, splits: np.ndarray) -> Pieces:
    thresholds = np.nan_to_num(tree.nodes.threshold[splits])
    dates = np.array([attribute.type == "date" for attribute in tree.inputs], bool)[tree.input_of[splits]]
    if not dates.any():
        return _numbers(thresholds)
    pairs = zip(thresholds.tolist(), dates.tolist(), strict=True)
    return _values(format_date(threshold) if is_date else threshold for threshold, is_date in pairs)


@inlined
def _put(out: np.ndarray, at: int, text: bytes) -> int:
    for index in range(len(text)):
        out[np.uint64(at + index)] = text[index]
    return at + len(text)


@inlined
def _piece(out: np.ndarray, at: int, before: bytes, pieces: Pieces, index: int) -> int:
    return _put(out, _put(out, at, before), pieces.text[pieces.starts[index] : pieces.starts[index + 1] - 1])


@kernel
def _write(
    out: np.ndarray,
    nodes: Nodes,
    labels: np.ndarray,
    input_of: np.ndarray,
    route_category: np.ndarray,
    route_child: np.ndarray,
    spelling: Spelling,
) -> int:
    """Every item of a list ends in a comma; `at - 1` takes the last one back."""
    at = split = route = 0
    for node in range(len(labels)):
        at = _piece(out, at, b'{"id":', spelling.ids, node)
        at = _piece(out, at, b',"class":', spelling.classes, labels[node])
        at = _piece(out, at, b',"counts":[', spelling.counts, node)
        if len(spelling.probabilities.text) > len(b"[]"):
            at = _piece(out, at, b'],"probabilities":[', spelling.probabilities, node)
        at = _piece(out, at, b'],"entropy":', spelling.entropies, node)
        if nodes.attribute[node] != LEAF:
            at = _piece(out, at, b',"split":{"attribute":', spelling.names, input_of[node])
            at = _piece(out, at, b',"gain":', spelling.gains, split)
            at = _piece(out, at, b',"score":', spelling.scores, split)
            if nodes.raised[node]:
                at = _put(out, at, b',"raised":true')
            at = _put(out, at, b',"branches":[')
            for child in range(nodes.first_child[node], nodes.first_child[node + 1]):
                if np.isnan(nodes.threshold[node]):
                    at, first = _put(out, at, b'{"op":"in","values":['), route
                    while route < len(route_child) and route_child[route] == child:
                        at = _put(out, _piece(out, at, b"", spelling.categories, route_category[route]), b",")
                        route += 1
                    at = _put(out, at - (route > first), b"]")
                elif child == nodes.first_child[node]:
                    at = _piece(out, at, b'{"op":"<=","value":', spelling.thresholds, split)
                else:
                    at = _piece(out, at, b'{"op":">","value":', spelling.thresholds, split)
                if child == nodes.missing_child[node]:
                    at = _put(out, at, b',"missing":true')
                at = _put(out, _piece(out, at, b',"node":', spelling.ids, child), b"},")
            at = _put(out, at - 1, b"]}")
            split += 1
        at = _put(out, at, b"},")
    return at - 1

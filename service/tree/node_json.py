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
from .tree import LEAF, Estimates, Nodes, Tree, offsets

_PUNCTUATION = 240
"""More bytes than one node, with the branch that leads to it, has between its pieces."""


class Pieces(NamedTuple):
    """Bits of JSON, each followed by one byte that is not part of it."""

    text: np.ndarray
    starts: np.ndarray


class Field(NamedTuple):
    """A field that every node has."""

    opening: np.ndarray  # the bytes before its value
    values: Pieces
    piece_of: np.ndarray  # by node: which of the values it has
    closing: np.ndarray


_MOST_FIELDS = 5
"""Kernels take tuples of one length, so a tree with fewer fields repeats one, and the kernel stops short."""


class Spelling(NamedTuple):
    ids: Pieces  # by node
    gains: Pieces  # by split, like the next two
    scores: Pieces
    thresholds: Pieces
    names: Pieces  # by input
    categories: Pieces  # of all inputs, end to end


def write_nodes(tree: Tree) -> memoryview:
    """The nodes as JSON objects, with commas between them."""
    nodes, splits = tree.nodes, tree.nodes.attribute != LEAF
    fields = _regression_fields(tree, tree.estimates) if tree.estimates else _class_fields(tree)
    spelling = Spelling(
        _numbers(np.arange(len(tree))),
        _numbers(nodes.gain[splits]),
        _numbers(nodes.score[splits]),
        _thresholds(tree, splits),
        _values(attribute.name for attribute in tree.inputs),
        _values(category for attribute in tree.inputs for category in attribute.categories),
    )
    first_category = offsets([len(attribute.categories) for attribute in tree.inputs])
    categories = nodes.route_category + np.repeat(first_category[tree.input_of], np.diff(nodes.first_route))
    by_child = np.argsort(nodes.route_child, kind="stable")
    size = (
        _PUNCTUATION * len(tree)
        + 2 * sum(len(pieces.text) for pieces in spelling)
        + sum(np.diff(field.values.starts)[field.piece_of].sum() for field in fields)
        + np.diff(spelling.names.starts)[tree.input_of[splits]].sum()
        + np.diff(spelling.categories.starts)[categories].sum()
    )
    out = np.empty(size, np.uint8)
    routes = categories[by_child], nodes.route_child[by_child]
    padded = (*fields, *fields[:1] * (_MOST_FIELDS - len(fields)))
    return out[: _write(out, nodes, padded, len(fields), tree.input_of, *routes, spelling)].data


def _class_fields(tree: Tree) -> list[Field]:
    return [
        Field(_bytes(',"class":'), _values(tree.classes), tree.labels, _bytes("")),
        _field("counts", tree.nodes.counts),
        *([_field("probabilities", tree.probabilities)] if tree.adjusted else []),
        _field("entropy", tree.entropies),
    ]


def _regression_fields(tree: Tree, estimates: Estimates) -> list[Field]:
    is_shrunk = not np.array_equal(estimates.mean, estimates.value)
    return [
        _field("value", estimates.value),
        _field("interval", np.column_stack([estimates.lower, estimates.upper])),
        _field("weight", tree.weights),
        *([_field("mean", estimates.mean)] if is_shrunk else []),
        _field("deviation", estimates.deviation),
    ]


def _field(name: str, figures: np.ndarray) -> Field:
    """A number for each node or, if `figures` has two dimensions, a list."""
    opening, closing = ("[", "]") if figures.ndim == 2 else ("", "")
    values = _numbers(figures.ravel(), together=figures[0].size)
    return Field(_bytes(f',"{name}":{opening}'), values, np.arange(len(figures)), _bytes(closing))


def _bytes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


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
    fields: tuple[Field, ...],
    field_count: int,
    input_of: np.ndarray,
    route_category: np.ndarray,
    route_child: np.ndarray,
    spelling: Spelling,
) -> int:
    """Every item of a list ends in a comma; `at - 1` takes the last one back."""
    at = split = route = 0
    for node in range(len(input_of)):
        at = _piece(out, at, b'{"id":', spelling.ids, node)
        for index in range(field_count):
            field = fields[index]
            at = _put(out, _piece(out, at, field.opening, field.values, field.piece_of[node]), field.closing)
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

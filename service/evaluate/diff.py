"""Where two trees part, and the rows on which they disagree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..errors import Refusal
from ..table import Table, conform, respell, table_as_records
from ..tree import LEAF, Tree, offsets
from .scoring import classify, relabel

Document = dict[str, Any]


def find_partings(a: Tree, b: Tree, limit: int) -> Document:
    """Walks both trees from the root, a level at a time, for as long as they make the same tests."""
    signatures_a, signatures_b = _signatures(a, a), _signatures(b, a)
    level = np.zeros((2, 1), np.int64)  # a column for each pair of nodes, one of each tree
    partings, shared = [], 0
    while level.size:
        same = (signatures_a[level[0]] == signatures_b[level[1]]).all(axis=1)
        partings.append(level[:, ~same])
        shared += int(same.sum())
        level = np.array([_children(a, level[0, same]), _children(b, level[1, same])])
    parted = np.hstack(partings).T
    return {
        "identical": not len(parted),
        "shared_nodes": shared,
        "parting_count": len(parted),
        "partings": [_describe_parting(a, b, *pair) for pair in parted[:limit].tolist()],
    }


def find_disagreement(a: Tree, b: Tree, table: Table, limit: int) -> Document:
    """Each tree reads the rows by its own conventions, so the trees may come from different datasets."""
    if table.target != a.target:
        message = f"The dataset's target is {table.target!r}. Give a dataset_id whose target is {a.target!r}."
        raise Refusal("dataset_does_not_fit", message, column=a.target)
    classes_b = _spell_like(b.classes, a.classes)
    actual_classes = respell(table.classes, sorted({*a.classes, *classes_b}))
    names = sorted({*a.classes, *classes_b, *actual_classes})
    said_a = relabel(_classify(a, table), a.classes, names)
    said_b = relabel(_classify(b, table), classes_b, names)
    actual = relabel(table.labels, actual_classes, names)
    rows = np.flatnonzero(said_a != said_b)
    return {
        "rows": table.rows,
        "count": len(rows),
        "share": len(rows) / table.rows,
        "a_right": int(np.count_nonzero(said_a[rows] == actual[rows])),
        "b_right": int(np.count_nonzero(said_b[rows] == actual[rows])),
        "examples": [
            {
                "row": row,
                "values": table_as_records(table, row, row + 1)[0],
                "actual": names[actual[row]],
                "a": names[said_a[row]],
                "b": names[said_b[row]],
            }
            for row in rows[:limit].tolist()
        ],
    }


def _classify(tree: Tree, table: Table) -> np.ndarray:
    return classify(tree, conform(table, tree.inputs, tree.conventions).cells(tree.inputs))


def _spell_like(own: Sequence[str], others: Sequence[str]) -> list[str]:
    """One tree's categories as another spells them. Those that it keeps apart stay apart."""
    spelt = respell(own, others)
    uses = Counter(spelt)
    return [new if uses[new] == 1 else old for old, new in zip(own, spelt, strict=True)]


def _signatures(tree: Tree, reference: Tree) -> np.ndarray:
    """(nodes, 4) integers, equal where two nodes make the same test or are leaves of the same class.

    They rest on names, since each tree numbers its attributes, categories and classes in its own way.
    Categories and classes are spelt as in `reference`.
    """
    nodes, first_child = tree.nodes, tree.nodes.first_child[:-1]
    names = _hashes([*((attribute.name, attribute.type) for attribute in tree.attributes), None])
    classes = _hashes(_spell_like(tree.classes, reference.classes))
    subject = np.where(nodes.attribute == LEAF, classes[tree.labels], names[nodes.attribute])
    threshold = (np.nan_to_num(nodes.threshold) + 0.0).view(np.int64)  # adding zero turns -0.0 into 0.0
    missing = np.maximum(nodes.missing_child - first_child, -1)

    # A node's routes hash to the sum of each category's hash times an odd number for its branch.
    owner = np.repeat(np.arange(len(tree)), np.diff(nodes.first_route))
    starts = offsets([len(attribute.categories) for attribute in tree.inputs])
    known = {attribute.name: attribute.categories for attribute in reference.inputs}
    spelt = (_spell_like(attribute.categories, known.get(attribute.name, ())) for attribute in tree.inputs)
    categories = _hashes(chain.from_iterable(spelt))
    category = categories[starts[tree.input_of[owner]] + nodes.route_category]
    routes = np.zeros(len(tree), np.int64)
    np.add.at(routes, owner, category * (2 * (nodes.route_child - first_child[owner]) + 1))
    return np.column_stack([subject, threshold, missing, routes])


def _hashes(things: Iterable[object]) -> np.ndarray:
    return np.array([hash((thing,)) for thing in things], np.int64)


def _children(tree: Tree, parents: np.ndarray) -> np.ndarray:
    """The children of all these nodes, in one array."""
    ends = tree.nodes.first_child[parents + 1]
    sizes = ends - tree.nodes.first_child[parents]
    return np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())


def _describe_parting(a: Tree, b: Tree, node_a: int, node_b: int) -> Document:
    branches = a.conditions(a.path(node_a)[1:])
    path = [{"attribute": branch.attribute.name, **branch.as_json()} for branch in branches]
    side_a, side_b = _describe_node(a, node_a), _describe_node(b, node_b)
    if side_a["attribute"] != side_b["attribute"]:
        kind = "leaf" if None in (side_a["attribute"], side_b["attribute"]) else "attribute"
    else:
        kind = "class" if side_a["attribute"] is None else "branches"
    return {"kind": kind, "depth": len(path), "path": path, "a": side_a, "b": side_b}


def _describe_node(tree: Tree, node: int) -> Document:
    tested = tree.attribute(node)
    return {
        "node": node,
        "class": tree.classes[tree.labels[node]],
        "weight": float(tree.weights[node]),
        "attribute": tested.name if tested else None,
        "branches": [branch.as_json() for branch in tree.branches(node)],
    }

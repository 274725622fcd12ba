"""Where two trees part, and the rows on which they disagree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..errors import Refusal
from ..table import Table, conform, respell, table_as_records
from ..tree import LEAF, Tree, offsets
from .classification.scoring import relabel
from .held_out import answer_rows, target_of
from .report import as_records

Document = dict[str, Any]

_ROUNDING = 1e-9
"""Values are equal if they differ by less than this share of the target's deviation."""


class Dispute(NamedTuple):
    """The rows that two trees answer differently."""

    rows: np.ndarray  # the most telling first
    lead_of_a: np.ndarray  # for each of them: above 0 if a's answer is the better, below 0 if b's is
    answers: dict[str, np.ndarray]  # `actual`, `a` and `b`, for each of them
    figures: Document


def find_partings(a: Tree, b: Tree, limit: int) -> Document:
    """Walks both trees from the root, a level at a time, for as long as they make the same tests."""
    if a.task != b.task:
        message = "One tree predicts classes and the other a quantity. Give two trees of the same task."
        raise Refusal("tasks_differ", message)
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
    dispute = _dispute_classes(a, b, table) if a.classes else _dispute_values(a, b, table)
    shown = {name: answers[:limit].tolist() for name, answers in dispute.answers.items()}
    return {
        "rows": table.rows,
        "count": len(dispute.rows),
        "share": len(dispute.rows) / table.rows,
        "a_right": int(np.count_nonzero(dispute.lead_of_a > 0)),
        "b_right": int(np.count_nonzero(dispute.lead_of_a < 0)),
        **dispute.figures,
        "examples": [
            {"row": row, "values": table_as_records(table, row, row + 1)[0], **answers}
            for row, answers in zip(dispute.rows[:limit].tolist(), as_records(shown), strict=True)
        ],
    }


def _dispute_classes(a: Tree, b: Tree, table: Table) -> Dispute:
    classes_b, target = _spell_like(b.classes, a.classes), table.by_name[table.target]
    actual_classes = respell(target.texts(), sorted({*a.classes, *classes_b}))
    names = sorted({*a.classes, *classes_b, *actual_classes})
    said_a = relabel(_answer(a, table), a.classes, names)
    said_b = relabel(_answer(b, table), classes_b, names)
    rows = np.flatnonzero(said_a != said_b)
    labels = {
        "actual": relabel(table.labels[rows], actual_classes, names),
        "a": said_a[rows],
        "b": said_b[rows],
    }
    lead = (labels["a"] == labels["actual"]).astype(int) - (labels["b"] == labels["actual"])
    return Dispute(rows, lead, {side: np.array(names, object)[each] for side, each in labels.items()}, {})


def _dispute_values(a: Tree, b: Tree, table: Table) -> Dispute:
    said_a, said_b = _answer(a, table), _answer(b, table)
    apart = np.abs(said_a - said_b)
    rows = np.flatnonzero(apart > _smallest_difference(a))
    rows = rows[np.argsort(-apart[rows])]
    actual = conform(table, [target_of(a)], a.conventions).quantities[rows]
    lead = np.abs(said_b[rows] - actual) - np.abs(said_a[rows] - actual)
    answers = {"actual": actual, "a": said_a[rows], "b": said_b[rows]}
    return Dispute(rows, lead, answers, {"mean_absolute_difference": float(apart.mean())})


def _smallest_difference(tree: Tree) -> float:
    return _ROUNDING * tree.impurities[0] ** 0.5


def _answer(tree: Tree, table: Table) -> np.ndarray:
    return answer_rows(tree, conform(table, tree.inputs, tree.conventions).cells(tree.inputs))


def _spell_like(own: Sequence[str], others: Sequence[str]) -> list[str]:
    """One tree's categories as another spells them. Those that it keeps apart stay apart."""
    spelt = respell(own, others)
    uses = Counter(spelt)
    return [new if uses[new] == 1 else old for old, new in zip(own, spelt, strict=True)]


def _signatures(tree: Tree, reference: Tree) -> np.ndarray:
    """(nodes, 4) integers, equal where two nodes make the same test or are leaves with the same answer.

    They rest on names, since each tree numbers its attributes, categories and classes in its own way.
    Categories and classes are spelt as in `reference`.
    """
    nodes, first_child = tree.nodes, tree.nodes.first_child[:-1]
    names = _hashes([*((attribute.name, attribute.type) for attribute in tree.attributes), None])
    subject = np.where(nodes.attribute == LEAF, _answer_signatures(tree, reference), names[nodes.attribute])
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


def _answer_signatures(tree: Tree, reference: Tree) -> np.ndarray:
    if tree.estimates and reference.estimates:
        shifts = tree.estimates.value - reference.estimates.value[0]
        return ((shifts / (_smallest_difference(reference) or _ROUNDING)).round() + 0.0).view(np.int64)
    return _hashes(_spell_like(tree.classes, reference.classes))[tree.labels]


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
        kind = "branches" if side_a["attribute"] is not None else "class" if a.classes else "value"
    return {"kind": kind, "depth": len(path), "path": path, "a": side_a, "b": side_b}


def _describe_node(tree: Tree, node: int) -> Document:
    tested = tree.attribute(node)
    return {
        "node": node,
        **_describe_answer(tree, node),
        "weight": float(tree.weights[node]),
        "attribute": tested.name if tested else None,
        "branches": [branch.as_json() for branch in tree.branches(node)],
    }


def _describe_answer(tree: Tree, node: int) -> Document:
    if tree.estimates:
        return {"value": float(tree.estimates.value[node])}
    return {"class": tree.classes[tree.labels[node]]}

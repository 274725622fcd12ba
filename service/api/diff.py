"""The difference between two trees."""

from typing import Any

from marshmallow import Schema, fields, validate

from ..errors import Refusal
from ..evaluate import find_disagreement, find_partings
from ..store.models import StoredTree
from ..store.queries import get
from ..tree import Tree
from .blueprint import Blueprint
from .context import database, trees
from .datasets import load_table
from .schemas import Text, about

blueprint = Blueprint("diff", "Where two trees part, and the rows that they disagree on.")


class DiffQuery(Schema):
    dataset_id = Text(metadata=about("The rows to try. By default the first tree's, or else the other's."))
    limit = fields.Integer(
        load_default=10, validate=validate.Range(0, 100), metadata=about("Partings and examples to show.")
    )


def _tests(description: str) -> fields.List:
    return fields.List(fields.Dict(), required=True, metadata=about(description))


class PartedNodeSchema(Schema):
    node = fields.Integer(required=True)
    label = fields.String(required=True, data_key="class")
    weight = fields.Float(required=True)
    attribute = fields.String(required=True, allow_none=True, metadata=about("Null for a leaf."))
    branches = _tests("As in a tree's document.")


class PartingSchema(Schema):
    kind = fields.String(
        required=True,
        validate=validate.OneOf(["attribute", "branches", "leaf", "class"]),
        metadata=about("Other attributes; one attribute divided otherwise; a leaf and a split; two leaves."),
    )
    depth = fields.Integer(required=True)
    path = _tests("The branches that lead here in both trees, each with its `attribute`.")
    a = fields.Nested(PartedNodeSchema, required=True)
    b = fields.Nested(PartedNodeSchema, required=True)


class DisputedRowSchema(Schema):
    row = fields.Integer(required=True, metadata=about("Counted from 0."))
    values = fields.Dict(required=True)
    actual = fields.String(required=True)
    a = fields.String(required=True)
    b = fields.String(required=True)


class DisagreementSchema(Schema):
    dataset_id = fields.String(required=True)
    rows = fields.Integer(required=True)
    count = fields.Integer(required=True)
    share = fields.Float(required=True)
    a_right = fields.Integer(required=True, metadata=about("Among the rows that they disagree on."))
    b_right = fields.Integer(required=True)
    examples = fields.List(fields.Nested(DisputedRowSchema), required=True)


class DiffSchema(Schema):
    a = fields.String(required=True)
    b = fields.String(required=True)
    identical = fields.Boolean(required=True, metadata=about("The same tests, and the same leaf classes."))
    shared_nodes = fields.Integer(required=True)
    parting_count = fields.Integer(required=True)
    partings = fields.List(fields.Nested(PartingSchema), required=True, metadata=about("Shallowest first."))
    disagreement = fields.Nested(DisagreementSchema, required=True, allow_none=True)
    note = fields.String(required=True, allow_none=True, metadata=about("Why `disagreement` is null."))


@blueprint.get("/trees/<tree_id>/diff/<other_id>")
@blueprint.query(DiffQuery)
@blueprint.answers(200, DiffSchema)
def get_diff(query: dict[str, Any], tree_id: str, other_id: str) -> dict[str, Any]:
    """Compare two trees node by node and row by row"""
    ids, limit = {"a": trees.find(tree_id), "b": trees.find(other_id)}, query["limit"]
    a, b = map(trees.parsed, ids.values())
    if a.target != b.target:
        message = f"One tree predicts {a.target!r} and the other {b.target!r}. Give two with the same target."
        raise Refusal("targets_differ", message)
    diff = {**ids, **find_partings(a, b, limit), "disagreement": None, "note": None}
    if "dataset_id" in query:
        return diff | {"disagreement": _try_rows(a, b, query["dataset_id"], limit)}
    with database.read() as session:
        own_datasets = dict.fromkeys(get(session, StoredTree, each).dataset_id for each in ids.values())
    for dataset_id in own_datasets:
        try:
            return diff | {"disagreement": _try_rows(a, b, dataset_id, limit), "note": None}
        except Refusal as obstacle:  # trees outlive their rows, and their partings are still worth having
            diff["note"] = str(obstacle)
    return diff


def _try_rows(a: Tree, b: Tree, dataset_id: str, limit: int) -> dict[str, Any]:
    return {"dataset_id": dataset_id, **find_disagreement(a, b, load_table(dataset_id), limit)}

"""Gain tables, of a dataset and of a tree's node."""

from typing import Any

from marshmallow import Schema, fields, validate

from .. import learn
from ..store.models import StoredTree
from ..store.queries import get
from .blueprint import Blueprint
from .context import database
from .datasets import load_table
from .schemas import about
from .trees import tree_with_node

blueprint = Blueprint("gains", "How well each attribute tells the classes apart, under each criterion.")


class PrecisionQuery(Schema):
    precision = fields.Integer(
        validate=validate.Range(0, 17), metadata=about("Decimals to round figures to.")
    )


class GainBranchSchema(Schema):
    op = fields.String(required=True)
    values = fields.List(fields.String())
    value = fields.Raw(metadata={"type": ["number", "string"]})
    counts = fields.List(fields.Float(), required=True)
    share = fields.Float(required=True)
    entropy = fields.Float(required=True)
    informative_value = fields.Float(required=True)
    weighted_entropy = fields.Float(required=True)


class DecisionSchema(Schema):
    """How the builder saw the attribute at a node."""

    outcome = fields.String(required=True, metadata=about("`won`, or in a word or two why not."))
    reason = fields.String(required=True)
    score = fields.Float(required=True, allow_none=True)
    gain = fields.Float(allow_none=True)
    penalty = fields.Float(allow_none=True)


class AttributeGainsSchema(Schema):
    name = fields.String(required=True)
    type = fields.String(required=True)
    missing_share = fields.Float(required=True)
    conditional_entropy = fields.Float(required=True)
    informative_value = fields.Float(required=True)
    split_information = fields.Float(required=True)
    scores = fields.Dict(fields.String(), fields.Float(), required=True)
    branches = fields.List(fields.Nested(GainBranchSchema), required=True)
    omitted_branches = fields.Integer(required=True, metadata=about("Only the heaviest 1,000 are listed."))
    decision = fields.Nested(DecisionSchema)


class GainTableSchema(Schema):
    node = fields.Integer()
    summary = fields.String(metadata=about("Why the node has its split, or is a leaf."))
    rows = fields.Float(required=True)
    classes = fields.List(fields.String(), required=True)
    counts = fields.List(fields.Float(), required=True)
    entropy = fields.Float(required=True)
    informative_value = fields.Float(required=True)
    best = fields.Dict(
        fields.String(),
        fields.List(fields.String()),
        required=True,
        metadata=about("The attributes that tie for first under each criterion."),
    )
    attributes = fields.List(fields.Nested(AttributeGainsSchema), required=True)


def dataset_gains(dataset_id: str, precision: int | None = None) -> dict[str, Any]:
    return _rounded(learn.gain_table(load_table(dataset_id)), precision)


def node_gains(reference: str, node: int, precision: int | None = None) -> dict[str, Any]:
    tree_id, tree = tree_with_node(reference, node)
    with database.read() as session:
        dataset_id = get(session, StoredTree, tree_id).dataset_id
    return _rounded(learn.node_gain_table(load_table(dataset_id), tree, node), precision)


def _rounded(value: Any, precision: int | None) -> Any:
    """A threshold is left whole: rounded, it would be another test."""
    if precision is None:
        return value
    if isinstance(value, dict):
        return {key: item if key == "value" else _rounded(item, precision) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item, precision) for item in value]
    return round(value, precision) if isinstance(value, float) else value


@blueprint.get("/datasets/<dataset_id>/gains")
@blueprint.query(PrecisionQuery)
@blueprint.answers(200, GainTableSchema)
def get_dataset_gains(query: dict[str, Any], dataset_id: str) -> dict[str, Any]:
    """Get a dataset's gain table

    Textbook figures, with no minimum of cases and no threshold penalty. A number shows its best cut.
    """
    return dataset_gains(dataset_id, **query)


@blueprint.get("/trees/<tree_id>/nodes/<int:node>/gains")
@blueprint.query(PrecisionQuery)
@blueprint.answers(200, GainTableSchema)
def get_node_gains(query: dict[str, Any], tree_id: str, node: int) -> dict[str, Any]:
    """Get the gain table of a node's rows, and why each attribute won or lost there"""
    return node_gains(tree_id, node, **query)

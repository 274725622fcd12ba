"""The bias probe of a dataset."""

from typing import Any

from marshmallow import Schema, fields, validate

from ..evaluate import probe_bias
from .blueprint import Blueprint
from .datasets import load_table
from .schemas import about

blueprint = Blueprint("bias", "How easily each criterion is misled by columns with many values.")


class BiasQuery(Schema):
    trials = fields.Integer(
        load_default=100, validate=validate.Range(1, 1000), metadata=about("Noise columns of each kind.")
    )
    seed = fields.Integer(load_default=0, validate=validate.Range(0, 2**63 - 1))
    ignore = fields.List(
        fields.String(), metadata=about("A column that is not to count as real, such as an id.")
    )


def _by_criterion(description: str) -> fields.Dict:
    return fields.Dict(fields.String(), fields.Float(), required=True, metadata=about(description))


class NoiseSchema(Schema):
    values = fields.Integer(required=True)
    all_different = fields.Boolean(required=True)
    wins = _by_criterion("By criterion, the share of trials in which it ranks above every real attribute.")
    outranks = _by_criterion("By criterion, the mean share of the real attributes that it ranks above.")


class BestRealSchema(Schema):
    attribute = fields.String(required=True)
    score = fields.Float(required=True)


class BiasSchema(Schema):
    rows = fields.Integer(required=True)
    sampled_rows = fields.Integer(required=True, metadata=about("A large dataset is probed on a sample."))
    trials = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    summary = fields.String(required=True)
    best_real = fields.Dict(fields.String(), fields.Nested(BestRealSchema), required=True)
    noise = fields.List(fields.Nested(NoiseSchema), required=True)


@blueprint.get("/datasets/<dataset_id>/bias")
@blueprint.query(BiasQuery)
@blueprint.answers(200, BiasSchema)
def get_bias(query: dict[str, Any], dataset_id: str) -> dict[str, Any]:
    """Set columns of noise against a dataset's attributes"""
    return probe_bias(load_table(dataset_id), **query)

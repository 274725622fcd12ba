"""Evaluations as requests and as stored jobs. What they find is in `evaluation_results`."""

from marshmallow import Schema, fields, validate

from ...evaluate import METRICS
from ...store.models import ACTIVE, FINAL
from .common import LabelsSchema, NamedPageQuery
from .fields import Text, about
from .jobs import JobSchema
from .results.curves import CurvesQuery
from .results.evaluation_results import TreePairSchema, TreeResultSchema

MAX_TREES = 20


class NewEvaluationSchema(LabelsSchema):
    tree_ids = fields.List(
        Text(),
        required=True,
        validate=validate.Length(1, MAX_TREES),
        metadata=about("Each is a tree's id or `@alias`."),
    )
    dataset_id = Text(required=True, metadata=about("Rows with the trees' target."))
    metric = fields.String(
        validate=validate.OneOf(list(METRICS)),
        metadata=about("What the pairs are compared on: accuracy, or r2 in regression, unless told."),
    )
    rope = fields.Float(
        validate=validate.Range(min=0), metadata=about("A difference smaller than this does not matter.")
    )


class EvaluationTimingSchema(Schema):
    queued_seconds = fields.Float(required=True)
    evaluation_seconds = fields.Float(required=True)


class EvaluationEntrySchema(JobSchema):
    tree_ids = fields.List(
        fields.String(), required=True, metadata=about("With aliases resolved when it was posted.")
    )
    dataset_id = fields.String(required=True)
    metric = fields.String(required=True)
    rope = fields.Float(required=True, allow_none=True)
    summary = fields.String(required=True, allow_none=True)
    best = fields.String(
        required=True, allow_none=True, metadata=about("The id of the tree that scored best.")
    )
    timing = fields.Nested(EvaluationTimingSchema, required=True, allow_none=True)


class EvaluationSchema(EvaluationEntrySchema):
    results = fields.List(
        fields.Nested(TreeResultSchema),
        required=True,
        allow_none=True,
        metadata=about("In the order of `tree_ids`, once it has succeeded."),
    )
    pairs = fields.List(fields.Nested(TreePairSchema), required=True, allow_none=True)


class EvaluationsQuery(NamedPageQuery):
    dataset_id = Text()
    tree_id = Text(metadata=about("A tree's id or `@alias`."))
    status = fields.String(validate=validate.OneOf(ACTIVE + FINAL))


class EvaluationCurvesQuery(CurvesQuery):
    tree_id = Text(metadata=about("A tree's id, or its `@alias` as it was posted. The first unless told."))

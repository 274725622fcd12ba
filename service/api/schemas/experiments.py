"""Experiments, and their grids of options."""

from typing import Any

import orjson
from marshmallow import Schema, ValidationError, fields, validate

from ...store.models import ACTIVE, FINAL
from .common import LabelsSchema, NamedSchema
from .fields import Text, about
from .options import OptionsSchema
from .runs import PlanSchema, ValidationSchema


def _choices(item: fields.Field, **options: Any) -> fields.List:
    def each_once(values: list[Any]) -> None:
        if len({orjson.dumps(value) for value in values}) < len(values):
            raise ValidationError("Must not list a value twice.")

    some = validate.Length(min=1, error="Must list at least one value.")
    options.setdefault("metadata", {})["uniqueItems"] = True
    return fields.List(item, validate=[some, each_once], **options)


GridSchema = Schema.from_dict(
    {name: _choices(field) for name, field in OptionsSchema().fields.items()}, name="Grid"
)


class NewExperimentSchema(LabelsSchema, PlanSchema):
    dataset_ids = _choices(Text(), required=True)
    criteria = _choices(Text(), metadata=about("The three main criteria of the datasets' task, unless told."))
    grid = fields.Nested(GridSchema, load_default=dict, metadata=about("The values to try for each option."))


class ExperimentEntrySchema(NamedSchema):
    dataset_ids = fields.List(fields.String(), required=True)
    criteria = fields.List(fields.String(), required=True)
    options = fields.Nested(OptionsSchema, required=True)
    grid = fields.Nested(GridSchema, required=True)
    validation = fields.Nested(ValidationSchema, required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(ACTIVE + FINAL))
    progress = fields.Float(required=True, validate=validate.Range(0, 1))
    run_counts = fields.Dict(fields.String(), fields.Integer(), required=True, metadata=about("By status."))


class ExperimentSchema(ExperimentEntrySchema):
    run_ids = fields.List(
        fields.String(), required=True, metadata=about("By dataset, then criterion, then point of the grid.")
    )

"""What runs and evaluations share as jobs."""

from marshmallow import Schema, fields, validate

from ...store.models import ACTIVE, FINAL
from .common import NamedSchema
from .fields import Time, about


class RunErrorSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)
    line = fields.Integer()
    column = fields.String()
    option = fields.String()


class RunWarningSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True, metadata=about("What happened, and what to try."))


class JobSchema(NamedSchema):
    status = fields.String(required=True, validate=validate.OneOf(ACTIVE + FINAL))
    progress = fields.Float(required=True, validate=validate.Range(0, 1))
    error = fields.Nested(RunErrorSchema, required=True, allow_none=True)
    warnings = fields.List(fields.Nested(RunWarningSchema), required=True)
    started_at = Time(allow_none=True)
    finished_at = Time(allow_none=True)

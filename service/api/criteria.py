"""The criteria that a run may name."""

from typing import Any

from marshmallow import Schema, fields

from .. import learn
from .blueprint import Blueprint
from .paging import listing, page_of
from .schemas import about

blueprint = Blueprint("criteria", "Ways to score a split.")


class CriterionSchema(Schema):
    name = fields.String(required=True)
    formula = fields.String(required=True)
    description = fields.String(required=True)


class BrokenPluginSchema(Schema):
    name = fields.String(required=True)
    reason = fields.String(required=True)


class CriteriaSchema(page_of(CriterionSchema)):  # type: ignore[misc]
    broken = fields.List(
        fields.Nested(BrokenPluginSchema), required=True, metadata=about("Plug-ins that failed to load.")
    )


@blueprint.get("/criteria")
@blueprint.response(200, CriteriaSchema)
def list_criteria() -> dict[str, Any]:
    """List the criteria

    A run may also name `auto`, which chooses among them.
    """
    broken = [{"name": name, "reason": reason} for name, reason in learn.broken_plugins().items()]
    return {**listing(learn.criteria().values()), "broken": broken}

"""A tree in other formats."""

from typing import Any

from flask import Response
from marshmallow import fields, validate

from ..errors import Refusal
from ..export import FORMATS, export
from .blueprint import Blueprint, View
from .context import trees
from .schemas import Text, about
from .trees import DepthQuery

blueprint = Blueprint("exports", "A tree to read, to look at, or to predict with elsewhere.")


class ExportQuery(DepthQuery):
    format = fields.String(load_default="text", validate=validate.OneOf(list(FORMATS)))
    table = Text(metadata=about("For `sql`: the table, or schema.table, to read. `input` unless told."))
    keep = fields.List(Text(), metadata=about("For `sql`: a column to select too, such as an id."))


def _answers_in_every_format(view: View) -> View:
    for media_type in sorted({format.media_type for format in FORMATS.values()}):
        schema = {"type": "object" if media_type == "application/json" else "string"}
        view = blueprint.answers(200, schema, content_type=media_type)(view)
    return view


@blueprint.get("/trees/<tree_id>/export")
@blueprint.query(ExportQuery)
@_answers_in_every_format
def export_tree(query: dict[str, Any], tree_id: str) -> Response:
    """Export a tree"""
    name, max_depth = query.pop("format"), query.pop("max_depth", None)
    if query and name != "sql":
        option = next(iter(query))
        raise Refusal("invalid_value", f"{option} applies only to format=sql. Leave it out.", option=option)
    tree_id, format = trees.find(tree_id), FORMATS[name]
    tree = trees.parsed(tree_id)
    body = export(tree if max_depth is None else tree.trimmed(max_depth), name, **query)
    headers = {
        "Content-Disposition": f'inline; filename="tree_{tree_id}.{format.extension}"',
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",  # browsers style XML
    }
    return Response(body, mimetype=format.media_type, headers=headers)

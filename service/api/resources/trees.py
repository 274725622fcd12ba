"""Trees, their exports and their aliases."""

from typing import Any

from flask import Response, request

from ...export import FORMATS
from ...usecases import trees
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.responses import listing
from ..schemas import trees as schemas
from ..schemas.common import page_of
from ..schemas.exports import ExportQuery
from ..schemas.tree_document import TreeSchema

blueprint = Blueprint("trees", "Built trees. `@name` may stand for any `tree_id`.")
exports_blueprint = Blueprint("exports", "A tree to read, to look at, or to predict with elsewhere.")
aliases_blueprint = Blueprint(
    "aliases", "`@name` serves wherever a tree's id does, and can move to a newer tree."
)

_IF_NONE_MATCH = {"in": "header", "name": "If-None-Match", "schema": {"type": "string"}}
_ETAG = {"ETag": {"schema": {"type": "string"}}}
# A generated client would parse every export as JSON if `application/json` were listed by name.
_EXPORTS: dict[str, Any] = {"application/*": {"schema": {}}} | {
    format.media_type: {"schema": {"type": "string"}}
    for format in FORMATS.values()
    if format.media_type != "application/json"
}


@blueprint.get("/trees")
@blueprint.arguments(schemas.TreesQuery, location="query")
@blueprint.response(200, page_of(schemas.TreeEntrySchema))
def list_trees(query: dict[str, Any]) -> dict[str, Any]:
    """List trees

    The filters and the order are those of the trees' runs.
    """
    return listing(trees.search(backend, **query))


@blueprint.get("/trees/<tree_id>", parameters=[_IF_NONE_MATCH])
@blueprint.arguments(schemas.DepthQuery, location="query")
@blueprint.response(200, TreeSchema, headers=_ETAG)
@blueprint.alt_response(304, headers=_ETAG)
def get_tree(query: dict[str, Any], tree_id: str) -> Response:
    """Get a tree's document"""
    tree_id, max_depth = trees.resolve(backend, tree_id), query.get("max_depth")
    etag = tree_id if max_depth is None else f"{tree_id}-{max_depth}"
    # Caches must ask every time, since the tree may be deleted and an alias may move.
    headers = [("ETag", f'W/"{etag}"'), ("Cache-Control", "private, no-cache"), ("Vary", "Accept-Encoding")]
    if request.if_none_match.contains_weak(etag):
        return Response(status=304, headers=headers)
    if gzipped := request.accept_encodings["gzip"] > 0:
        headers.append(("Content-Encoding", "gzip"))
    body = trees.read_document(backend, tree_id, max_depth, gzipped)
    return Response(body, headers=headers, content_type="application/json")


@exports_blueprint.get("/trees/<tree_id>/export")
@exports_blueprint.arguments(ExportQuery, location="query")
@exports_blueprint.doc(responses={200: {"description": "OK", "content": _EXPORTS}})
def export_tree(query: dict[str, Any], tree_id: str) -> Response:
    """Export a tree"""
    tree_id, body = trees.export_as(backend, tree_id, **query)
    format = FORMATS[query["format"]]
    headers = {
        "Content-Disposition": f'inline; filename="tree_{tree_id}.{format.extension}"',
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",  # browsers style XML
    }
    return Response(body, mimetype=format.media_type, headers=headers)


@aliases_blueprint.get("/aliases")
@aliases_blueprint.arguments(schemas.AliasesQuery, location="query")
@aliases_blueprint.response(200, page_of(schemas.AliasSchema))
def list_aliases(query: dict[str, Any]) -> dict[str, Any]:
    """List aliases"""
    return listing(trees.search_aliases(backend, **query))


@aliases_blueprint.get("/aliases/<name>")
@aliases_blueprint.response(200, schemas.AliasSchema)
def get_alias(name: str) -> Any:
    """Get an alias"""
    return trees.read_alias(backend, name)


@aliases_blueprint.put("/aliases/<name>")
@aliases_blueprint.arguments(schemas.AliasTargetSchema)
@aliases_blueprint.response(200, schemas.AliasSchema, description="Moved")
@aliases_blueprint.alt_response(201, schema=schemas.AliasSchema)
def put_alias(body: dict[str, Any], name: str) -> Any:
    """Make or move an alias"""
    alias, is_new = trees.set_alias(backend, name, body["tree_id"])
    return alias, 201 if is_new else 200


@aliases_blueprint.delete("/aliases/<name>")
@aliases_blueprint.response(204)
def delete_alias(name: str) -> None:
    """Delete an alias, and keep its tree"""
    trees.delete_alias(backend, name)

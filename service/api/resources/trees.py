"""Trees and their exports."""

from typing import Any

from flask import Response, request

from ...export import FORMATS
from ...usecases import trees
from ..http.blueprint import Blueprint
from ..http.conditional import ETAG, IF_CHANGED
from ..http.context import backend
from ..http.headers import request_key
from ..http.parsing import parser
from ..http.responses import LOCATION, created, listing
from ..schemas import trees as schemas
from ..schemas.common import CascadeQuery, CreateHeaders, LabelsQuery, LabelsSchema, page_of
from ..schemas.exports import ExportQuery
from ..schemas.tree_document import ImportedTreeSchema, TreeSchema

blueprint = Blueprint("trees", "Built and imported trees. `@name` may stand for any `tree_id`.")
exports_blueprint = Blueprint("exports", "A tree to read, to look at, or to predict with elsewhere.")

# A generated client would parse every export as JSON if `application/json` were listed by name.
_EXPORTS: dict[str, Any] = {"application/*": {"schema": {}}} | {
    format.media_type: {"schema": {"type": "string"}}
    for format in FORMATS.values()
    if format.media_type != "application/json"
}


@blueprint.post("/trees")
@blueprint.arguments(LabelsQuery, location="query")
@blueprint.arguments(CreateHeaders, location="headers")
@blueprint.doc(requestBody={"required": True, "content": {"application/json": {"schema": TreeSchema}}})
@blueprint.response(201, schemas.TreeEntrySchema, headers=LOCATION)
def import_tree(labels: dict[str, Any], headers: dict[str, str]) -> Response:
    """Import a tree's document

    The tree gets a new id, and has no run or dataset.
    """
    document = parser.parse(ImportedTreeSchema(), location="json")  # here, since it may be as large as a file
    return created(trees.import_document(backend, document, request_key(headers), **labels)._asdict())


@blueprint.get("/trees")
@blueprint.arguments(schemas.TreesQuery, location="query")
@blueprint.response(200, page_of(schemas.TreeEntrySchema))
def list_trees(query: dict[str, Any]) -> dict[str, Any]:
    """List trees

    The filters and the order are those of the trees' runs, or of their imports.
    """
    return listing(trees.search(backend, **query))


@blueprint.get("/trees/<tree_id>")
@blueprint.doc(parameters=[IF_CHANGED, {"in": "query", "schema": schemas.DepthQuery}])
@blueprint.arguments(schemas.DepthQuery, location="query")
@blueprint.response(200, TreeSchema, headers=ETAG)
@blueprint.alt_response(304, headers=ETAG)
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


@blueprint.patch("/trees/<tree_id>")
@blueprint.arguments(LabelsSchema)
@blueprint.response(200, schemas.TreeEntrySchema)
def relabel_tree(changes: dict[str, Any], tree_id: str) -> Any:
    """Change a tree's name or tags

    Those of a tree that was built here are its run's.
    """
    return trees.relabel(backend, tree_id, changes)


@blueprint.delete("/trees/<tree_id>")
@blueprint.arguments(CascadeQuery, location="query")
@blueprint.response(204)
def delete_tree(query: dict[str, Any], tree_id: str) -> None:
    """Delete an imported tree

    Any other is deleted with its run.
    """
    trees.delete(backend, tree_id, **query)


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

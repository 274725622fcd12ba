"""Tree documents."""

from functools import lru_cache
from typing import Any

from flask import Response, request
from marshmallow import Schema, fields, validate
from werkzeug.http import parse_accept_header

from ..store.models import StoredTree
from ..store.queries import NotFound, get
from ..store.trees import compress, newest_trees
from ..tree import Tree, write_document
from .blueprint import Blueprint
from .context import database, trees
from .paging import listing, page_of
from .runs import BuiltFromQuery
from .schemas import Text, about
from .tree_schemas import TreeEntrySchema, TreeSchema

blueprint = Blueprint("trees", "Built trees. `@name` may stand for any `tree_id`.")

IF_NONE_MATCH = {"name": "If-None-Match", "schema": {"type": "string"}}
ETAG = {"ETag": {"schema": {"type": "string"}}}


class TreesQuery(BuiltFromQuery):
    id = Text(data_key="run_id")


class DepthQuery(Schema):
    max_depth = fields.Integer(
        validate=validate.Range(0, 2**31), metadata=about("Makes leaves of the nodes at this depth.")
    )


def tree_with_node(reference: str, node: int = 0) -> tuple[str, Tree]:
    """The id and the tree that an id or `@alias` names. It must have this node."""
    tree = trees.parsed(tree_id := trees.find(reference))
    if node >= len(tree):
        raise NotFound("node", str(node), f"This tree's nodes are 0 to {len(tree) - 1}.")
    return tree_id, tree


@blueprint.get("/trees")
@blueprint.query(TreesQuery)
@blueprint.response(200, page_of(TreeEntrySchema))
def list_trees(query: dict[str, Any]) -> dict[str, Any]:
    """List trees

    The filters and the order are those of the trees' runs.
    """
    with database.read() as session:
        return listing(*newest_trees(session, **query))


@blueprint.get("/trees/<tree_id>")
@blueprint.query(DepthQuery)
@blueprint.headers(IF_NONE_MATCH)
@blueprint.answers(200, TreeSchema, headers=ETAG)
@blueprint.answers(304, headers=ETAG)
def get_tree(query: dict[str, Any], tree_id: str) -> Response:
    """Get a tree's document"""
    tree_id, max_depth = trees.find(tree_id), query.get("max_depth")
    etag = tree_id if max_depth is None else f"{tree_id}-{max_depth}"
    # Caches must ask every time, since the tree may be deleted and an alias may move.
    headers = [("ETag", f'W/"{etag}"'), ("Cache-Control", "private, no-cache"), ("Vary", "Accept-Encoding")]
    if "HTTP_IF_NONE_MATCH" in request.environ and request.if_none_match.contains_weak(etag):
        return Response(status=304, headers=headers)
    if takes_gzip := _takes_gzip(request.environ.get("HTTP_ACCEPT_ENCODING")):
        headers.append(("Content-Encoding", "gzip"))
    if max_depth is None:
        body = trees.gzipped(tree_id) if takes_gzip else trees.document(tree_id)
    else:
        body = compress(_trim(tree_id, max_depth)) if takes_gzip else _trim(tree_id, max_depth)
    return Response(body, headers=headers, content_type="application/json")


@lru_cache(maxsize=64)
def _takes_gzip(accept_encoding: str | None) -> bool:
    return parse_accept_header(accept_encoding)["gzip"] > 0


def _trim(tree_id: str, max_depth: int) -> bytes:
    with database.read() as session:
        row = get(session, StoredTree, tree_id)
    tree = trees.parsed(tree_id).trimmed(max_depth)
    return write_document(tree, id=row.id, run_id=row.run_id, dataset_id=row.dataset_id)

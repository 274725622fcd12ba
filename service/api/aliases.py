"""Aliases: movable names for trees."""

import re
from typing import Any

from marshmallow import Schema, fields

from ..errors import Refusal
from ..store.models import Alias
from ..store.queries import get
from ..store.trees import newest_aliases, point_alias
from .blueprint import Blueprint
from .context import database, trees
from .paging import PageQuery, listing, page_of
from .schemas import Text, Time, about

blueprint = Blueprint("aliases", "`@name` serves wherever a tree's id does, and can move to a newer tree.")

_NAME = re.compile(r"\w[\w.-]{0,99}")


class AliasTargetSchema(Schema):
    tree_id = Text(required=True, metadata=about("An id, or `@other` for the tree that it names now."))


class AliasSchema(Schema):
    name = fields.String(required=True)
    tree_id = fields.String(required=True)
    updated_at = Time()


class AliasesQuery(PageQuery):
    tree_id = Text()


@blueprint.get("/aliases")
@blueprint.query(AliasesQuery)
@blueprint.response(200, page_of(AliasSchema))
def list_aliases(query: dict[str, Any]) -> dict[str, Any]:
    """List aliases"""
    if query.get("tree_id", "").startswith("@"):
        query["tree_id"] = trees.find(query["tree_id"])
    with database.read() as session:
        return listing(*newest_aliases(session, **query))


@blueprint.get("/aliases/<name>")
@blueprint.response(200, AliasSchema)
def get_alias(name: str) -> Alias:
    """Get an alias"""
    with database.read() as session:
        return get(session, Alias, name)


@blueprint.put("/aliases/<name>")
@blueprint.body(AliasTargetSchema)
@blueprint.response(200, AliasSchema, description="Moved")
@blueprint.answers(201, AliasSchema)
def put_alias(body: dict[str, Any], name: str) -> tuple[Alias, int]:
    """Make or move an alias"""
    if not _NAME.fullmatch(name):
        message = (
            "An alias is up to 100 letters, digits and `_`, with `.` and `-` after the first, and no `@`."
        )
        raise Refusal("invalid_alias", message)
    tree_id = trees.find(body["tree_id"])
    with database.write() as session:
        alias, is_new = point_alias(session, name, tree_id)
    return alias, 201 if is_new else 200


@blueprint.delete("/aliases/<name>")
@blueprint.response(204)
def delete_alias(name: str) -> None:
    """Delete an alias, and keep its tree"""
    with database.write() as session:
        session.delete(get(session, Alias, name, lock=True))

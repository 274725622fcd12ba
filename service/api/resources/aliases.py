"""Aliases: conditional moves, history and rollback."""

from typing import Any

from flask import Response, request

from ...store.models import Alias
from ...usecases import aliases
from ..http.blueprint import Blueprint
from ..http.conditional import ETAG, IF_ABSENT, IF_CHANGED, IF_MATCH, check_preconditions
from ..http.context import backend
from ..http.headers import request_key
from ..http.responses import listing
from ..schemas.aliases import AliasesQuery, AliasMoveSchema, AliasSchema, AliasTargetSchema
from ..schemas.common import CreateHeaders, PageQuery, page_of

blueprint = Blueprint("aliases", "`@name` serves wherever a tree's id does, and can move to a newer tree.")


@blueprint.get("/aliases")
@blueprint.arguments(AliasesQuery, location="query")
@blueprint.response(200, page_of(AliasSchema))
def list_aliases(query: dict[str, Any]) -> dict[str, Any]:
    """List aliases"""
    return listing(aliases.search(backend, **query))


@blueprint.get("/aliases/<name>")
@blueprint.doc(parameters=[IF_CHANGED])
@blueprint.response(200, AliasSchema, headers=ETAG)
@blueprint.alt_response(304, headers=ETAG)
def get_alias(name: str) -> Any:
    """Get an alias"""
    alias = aliases.read(backend, name)
    if request.if_none_match.contains_weak(_etag(alias)):
        return Response(status=304, headers=_headers(alias))
    return alias, _headers(alias)


@blueprint.put("/aliases/<name>")
@blueprint.doc(parameters=[IF_MATCH, IF_ABSENT])
@blueprint.arguments(AliasTargetSchema)
@blueprint.response(200, AliasSchema, description="Moved", headers=ETAG)
@blueprint.alt_response(201, schema=AliasSchema, headers=ETAG)
def put_alias(body: dict[str, Any], name: str) -> Any:
    """Make or move an alias"""
    alias, is_new = aliases.move(backend, name, body["tree_id"], _precondition)
    return alias, 201 if is_new else 200, _headers(alias)


@blueprint.get("/aliases/<name>/history")
@blueprint.arguments(PageQuery, location="query")
@blueprint.response(200, page_of(AliasMoveSchema))
def get_alias_history(query: dict[str, Any], name: str) -> dict[str, Any]:
    """List an alias's moves"""
    return listing(aliases.history(backend, name, **query))


@blueprint.post("/aliases/<name>/rollback", parameters=[IF_MATCH])
@blueprint.arguments(CreateHeaders, location="headers")
@blueprint.response(200, AliasSchema, headers=ETAG)
def roll_back_alias(headers: dict[str, str], name: str) -> Any:
    """Move an alias back to the tree before

    Each call goes further back, so send `Idempotency-Key` or `If-Match` if you may retry.
    """
    alias = aliases.roll_back(backend, name, _precondition, request_key(headers))
    return alias, _headers(alias)


@blueprint.delete("/aliases/<name>")
@blueprint.doc(parameters=[IF_MATCH])
@blueprint.response(204)
def delete_alias(name: str) -> None:
    """Delete an alias with its history, and keep its tree"""
    aliases.delete(backend, name, _precondition)


def _etag(alias: Alias) -> str:
    """It names the move and not the tree, so it also changes when an alias moves away and back."""
    return f"{alias.updated_at:%Y%m%d%H%M%S%f}"


def _headers(alias: Alias) -> dict[str, str]:
    return {"ETag": f'"{_etag(alias)}"', "Cache-Control": "private, no-cache"}


def _precondition(alias: Alias | None) -> None:
    check_preconditions(_etag(alias) if alias else None)

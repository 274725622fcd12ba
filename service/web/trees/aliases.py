"""An alias's history, promoting a tree to it, and rolling it back."""

from contextlib import suppress
from typing import Any

from flask import request
from marshmallow import Schema

from ...api.http.context import backend
from ...api.schemas.common import PageQuery
from ...api.schemas.fields import Text
from ...store.models import Alias
from ...store.queries import Conflict, NotFound
from ...usecases import aliases, browse, trees
from .. import forms
from ..lists.choices import newest, rivals_of
from ..rendering import page
from ..site import blueprint


class PromotionSchema(Schema):
    alias = Text(required=True)
    tree = Text(required=True)


@blueprint.get("/aliases/<name>")
def alias(name: str) -> str:
    history = aliases.history(backend, name, **forms.read_query(PageQuery()))
    current = _find(name)
    ids = {move.tree_id for move in [*history.items, *([current] if current else [])]}
    entries = browse.by_id(backend, "trees", ids)
    return page(
        "trees/alias.html",
        name=name,
        alias=current,
        seen=_version(current),
        history=history,
        trees=entries,
        others=rivals_of(current.tree_id) if current else newest("trees"),
    )


@blueprint.get("/promotion")
def confirm_promotion() -> str:
    query = forms.read_query(PromotionSchema())
    name, (tree_id, tree) = query["alias"].removeprefix("@"), trees.load(backend, query["tree"])
    current = _find(name)
    entries = browse.by_id(backend, "trees", [tree_id, *([current.tree_id] if current else [])])
    return page(
        "trees/promotion.html",
        name=name,
        seen=_version(current),
        new=entries[tree_id] | {"target": tree.target},
        old=current and entries[current.tree_id] | {"target": trees.load(backend, current.tree_id)[1].target},
    )


@blueprint.post("/promotion")
def promote() -> Any:
    given = forms.load(PromotionSchema(), forms.filled("alias", "tree"))
    moved, _ = aliases.move(backend, given["alias"], given["tree"], _require_as_seen)
    return forms.see(f"/aliases/{moved.name}")


@blueprint.post("/aliases/<name>/rollback")
def roll_back(name: str) -> Any:
    return forms.see(f"/aliases/{aliases.roll_back(backend, name, _require_as_seen, None).name}")


def _find(name: str) -> Alias | None:
    with suppress(NotFound):
        return aliases.read(backend, name)
    return None


def _version(alias: Alias | None) -> str:
    return alias.updated_at.isoformat() if alias else ""


def _require_as_seen(alias: Alias | None) -> None:
    """A second click, or a page that was left open, must not undo somebody's move."""
    if request.form.get("seen", "") != _version(alias):
        message = (
            "The alias has moved since this page was loaded, so nothing was done. Reload it, and decide anew."
        )
        raise Conflict("alias_moved", message)

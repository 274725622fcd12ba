"""One node: its rule, why it split as it did, and its branches."""

from typing import Any

from marshmallow import Schema, fields, validate

from ...api.http.context import backend
from ...store.queries import Conflict
from ...usecases import analysis, shared_rows, trees
from ...usecases.backend import Document
from .. import forms
from ..datasets.gains import best_first
from ..rendering import page
from ..site import blueprint
from .context import spread_of
from .drawing import Drawing, rule

_NO_ROWS = {
    "imported_tree": "This tree was imported, so its training rows are not here to score the columns on.",
    "rows_erased": "The dataset's rows were erased, so the columns can no longer be scored here.",
}


class BranchesQuery(Schema):
    start = fields.Integer(load_default=0, validate=validate.Range(min=0))


@blueprint.get("/trees/<reference>/nodes/<int:node>")
def node(reference: str, node: int) -> str:
    return page("trees/node.html", **_describe(reference, node))


@blueprint.get("/trees/<reference>/nodes/<int:node>/panel")
def panel(reference: str, node: int) -> str:
    """A part of the tree's page, like the next."""
    return page("trees/panel.html", **_describe(reference, node))


@blueprint.get("/trees/<reference>/nodes/<int:node>/branches")
def branches(reference: str, node: int) -> str:
    tree_id, tree = trees.load(backend, reference, node)
    drawn = Drawing(tree).draw(node, levels=1, **forms.read_query(BranchesQuery()))
    return page("trees/branches.html", tree_id=tree_id, tree=tree, node=drawn)


def _describe(reference: str, node: int) -> dict[str, Any]:
    tree_id, tree = trees.load(backend, reference, node)
    shown = {
        "tree_id": tree_id,
        "tree": tree,
        "spread": spread_of(tree),
        "node": Drawing(tree).draw(node),
        "rule": rule(tree, node),
        "precision": forms.read_precision(),
    }
    try:
        gains = analysis.node_gains(backend, tree_id, node)
        shared = shared_rows.at_node(backend, tree_id, node)
    except Conflict as refusal:
        return shown | {"no_rows": _NO_ROWS.get(refusal.code, str(refusal))}
    return shown | {"gains": best_first(gains), "shared": shared, **_standings(gains["attributes"])}


def _standings(attributes: list[Document]) -> dict[str, list[Document]]:
    """All the attributes, winner first, and those that score above the first but were not admitted."""

    def score(attribute: Document) -> float:
        return attribute["decision"]["score"] or 0

    def is_out(attribute: Document) -> bool:
        return attribute["decision"]["outcome"] == "below_average_gain"

    def merit(attribute: Document) -> tuple[bool, bool, float]:
        has_won = attribute["decision"]["outcome"] in ("won", "raised")
        return has_won, score(attribute) > 0 and not is_out(attribute), score(attribute)

    ranked = sorted(attributes, key=merit, reverse=True)
    barred = [each for each in ranked if is_out(each) and score(each) > score(ranked[0])]
    return {"ranked": ranked, "barred": barred}

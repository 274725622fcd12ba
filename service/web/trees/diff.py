"""Where two trees part, and the rows that they answer differently."""

from typing import Any

from marshmallow import Schema

from ...api.http.context import backend
from ...api.schemas.fields import Text
from ...errors import Refusal
from ...usecases import analysis, trees
from .. import forms
from ..lists.choices import datasets_with_rows, rivals_of
from ..site import blueprint
from .context import tree_page

_DIFFERENCES_SHOWN = 20


class DiffQuery(Schema):
    other = Text(load_default=None)
    dataset_id = Text(load_default=None)


@blueprint.get("/trees/<reference>/diff")
def diff(reference: str) -> str:
    (tree_id, tree), query = trees.load(backend, reference), forms.read_query(DiffQuery())
    other_id = query["other"] and trees.resolve(backend, query["other"])
    shown: dict[str, Any] = {}
    if other_id:
        try:
            shown["diff"] = analysis.diff(backend, tree_id, other_id, _DIFFERENCES_SHOWN, query["dataset_id"])
        except Refusal as refusal:  # the form stays, to choose again
            shown["refusal"] = {"message": str(refusal)}
    return tree_page(
        "diff.html",
        tree_id,
        tree,
        other_id=other_id,
        dataset_id=query["dataset_id"],
        others=rivals_of(tree_id, [other_id] if other_id else []),
        datasets=[
            each for each in datasets_with_rows([query["dataset_id"]]) if each["target"] == tree.target
        ],
        **shown,
    )

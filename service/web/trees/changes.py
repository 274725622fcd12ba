"""What has changed: new rows against a tree's training rows, and one tree against another."""

from typing import Any

from marshmallow import Schema

from ...api.http.access import only_reads
from ...api.http.context import backend
from ...api.schemas.fields import Text
from ...errors import Refusal
from ...table import FORMATS
from ...usecases import analysis, drift, trees
from .. import forms
from ..charts import trees as tree_charts
from ..lists.choices import datasets_with_rows, newest_trees
from ..site import blueprint
from .context import tree_page

_DIFFERENCES_SHOWN = 20


class DiffQuery(Schema):
    other = Text(load_default=None)
    dataset_id = Text(load_default=None)


@blueprint.get("/trees/<reference>/drift")
def ask_for_new_rows(reference: str) -> str:
    return tree_page("drift.html", *trees.load(backend, reference), formats=FORMATS)


@blueprint.post("/trees/<reference>/drift")
@only_reads
def measure_drift(reference: str) -> str:
    tree_id, tree = trees.load(backend, reference)
    found = drift.measure_file(backend, tree_id, *forms.read_file())
    charts = [
        *tree_charts.drift(found),
        *([tree_charts.answers(found["predictions"])] if tree.classes else []),
    ]
    return tree_page("drift.html", tree_id, tree, formats=FORMATS, drift=found, charts=charts)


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
    others = newest_trees([other_id], task=tree.task)
    return tree_page(
        "diff.html",
        tree_id,
        tree,
        other_id=other_id,
        dataset_id=query["dataset_id"],
        others=[each for each in others if each["id"] != tree_id],
        datasets=[
            each for each in datasets_with_rows([query["dataset_id"]]) if each["target"] == tree.target
        ],
        **shown,
    )

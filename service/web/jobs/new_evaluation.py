"""The form that tries stored trees on a dataset, or on a file of new rows."""

from typing import Any

from flask import request
from marshmallow import Schema, fields

from ...api.http.context import backend
from ...api.schemas.evaluations import NewEvaluationSchema
from ...api.schemas.fields import Text
from ...errors import Refusal
from ...table import FORMATS
from ...usecases import browse, datasets, preview, trees
from ...usecases.jobs import evaluations
from .. import forms
from ..lists.choices import datasets_with_rows, newest, rivals_of
from ..rendering import page
from ..site import blueprint


class NewEvaluationQuery(Schema):
    tree = fields.List(Text(), load_default=list)


@blueprint.get("/evaluations/new")
def ask_for_evaluation() -> str:
    ticked = [trees.resolve(backend, each) for each in forms.read_query(NewEvaluationQuery())["tree"]]
    offered, tests = newest("trees"), datasets_with_rows()
    if ticked:  # only what fits the first tree is offered
        tree_id, tree = trees.load(backend, ticked[0])
        entry = browse.by_id(backend, "trees", [tree_id])[tree_id]
        offered = [entry, *rivals_of(tree_id, ticked)]
        tests = [each for each in tests if each["target"] == tree.target]
        tests.sort(
            key=lambda each: (set(each["classes"]) != set(tree.classes), each["id"] == entry["dataset_id"])
        )
    return page("jobs/new_evaluation.html", ticked=ticked, trees=offered, datasets=tests, formats=FORMATS)


@blueprint.post("/evaluations")
def start_evaluation() -> Any:
    if not (tree_ids := forms.values("tree_ids")):
        raise Refusal("no_trees", "Tick at least one tree.", option="tree_ids")
    given = {"tree_ids": tree_ids, **forms.filled("name", "dataset_id", "metric")}
    if request.files.get("file"):
        evaluation_id = _start_on_file(given)
    elif "dataset_id" in given:
        evaluation_id = _start(given)
    else:
        raise Refusal("no_file", "Drop a file of new rows, or choose a dataset.", option="file")
    forms.wait_briefly(lambda seconds: evaluations.wait(backend, evaluation_id, seconds))
    return forms.see(f"/evaluations/{evaluation_id}")


def _start(given: dict[str, Any]) -> str:
    return evaluations.start(backend, forms.load(NewEvaluationSchema(), given))


def _start_on_file(given: dict[str, Any]) -> str:
    """The file becomes a dataset, which goes again if the evaluation is refused."""
    tried = [trees.load(backend, tree_id)[1] for tree_id in given["tree_ids"]]
    dataset = preview.save_as_test(backend, *forms.read_file(), tried, name=forms.file_stem() or None)
    try:
        return _start(given | {"dataset_id": dataset["id"]})
    except Refusal:
        datasets.delete(backend, dataset["id"], cascade=False)
        raise

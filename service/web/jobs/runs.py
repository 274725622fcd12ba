"""The form that builds a tree, and a run's progress."""

from contextlib import suppress
from typing import Any

from flask import redirect
from marshmallow import Schema

from ... import learn
from ...api.http.context import backend
from ...api.schemas.fields import Text
from ...api.schemas.runs import NewRunSchema
from ...store.queries import NotFound
from ...usecases import datasets
from ...usecases.jobs import runs
from .. import forms
from ..lists.choices import datasets_with_rows
from ..rendering import page
from ..site import blueprint
from ..wording import chosen_options
from .plans import read_options, read_validation


class BuildQuery(Schema):
    like = Text(load_default=None)
    """A run whose choices fill the form."""


@blueprint.get("/datasets/<dataset_id>/build")
def ask_for_build(dataset_id: str) -> str:
    dataset = datasets.read(backend, dataset_id)
    start: dict[str, Any] = {"criterion": learn.AUTO, "options": {}, "validation": {}}
    if like := forms.read_query(BuildQuery())["like"]:
        with suppress(NotFound):
            start = runs.read(backend, like)
    tests = datasets_with_rows([(start["validation"] or {}).get("test_dataset_id")])
    return page(
        "jobs/build.html",
        dataset=dataset,
        criteria=learn.criteria(dataset["task"]),
        tests=[each for each in tests if each["target"] == dataset["target"] and each["id"] != dataset_id],
        criterion=start["criterion"],
        options=start["options"] if start["criterion"] == learn.AUTO else chosen_options(start["options"]),
        validation=start["validation"],
    )


@blueprint.post("/datasets/<dataset_id>/build")
def build(dataset_id: str) -> Any:
    given = {
        "dataset_id": dataset_id,
        "options": read_options(list(datasets.read(backend, dataset_id)["classes"])),
        "validation": read_validation(),
        **forms.filled("name", "criterion"),
    }
    run_id = runs.start(backend, forms.load(NewRunSchema(), given))
    forms.wait_briefly(lambda seconds: runs.wait(backend, [run_id], seconds))
    return forms.see(f"/runs/{run_id}")


@blueprint.get("/runs/<run_id>")
def run(run_id: str) -> Any:
    run = runs.read(backend, run_id)
    if run["tree_id"]:
        return redirect(f"/trees/{run['tree_id']}")
    dataset = datasets.read(backend, run["dataset_id"])
    return page("jobs/run.html", run=run | {"dataset_name": dataset["name"]}, dataset=dataset)

"""The comparison of ticked runs, and running them again when they were not tested alike."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from flask import request

from ...api.http.context import backend
from ...api.schemas.results.comparisons import RunsComparisonQuery
from ...api.schemas.runs import NewRunSchema
from ...errors import Refusal
from ...store.models import ACTIVE
from ...usecases import browse
from ...usecases.backend import Document
from ...usecases.jobs import comparisons, runs
from .. import forms
from ..charts import comparison as charts
from ..rendering import page
from ..site import blueprint
from ..wording import spell_out

SHOWN = ("metric", "rope")


@blueprint.get("/comparison")
def comparison() -> str:
    if "run" not in request.args:
        raise Refusal("nothing_to_compare", "Tick the runs to compare in the list of runs.", option="run")
    query = forms.read_query(RunsComparisonQuery(only=("run", *SHOWN)))
    entries = browse.by_id(backend, "runs", query["run"])
    if any(run["status"] in ACTIVE for run in entries.values()):
        progress = sum(run["progress"] for run in entries.values()) / len(entries)
        return comparison_page(None, pending={"status": "running", "progress": progress})
    try:
        found = comparisons.of_runs(backend, query["run"], query["metric"], query["rope"])
    except Refusal as refusal:
        if refusal.code != "folds_differ":
            raise
        unpaired = [runs.read(backend, run_id) | entry for run_id, entry in entries.items()]
        return page("jobs/unpaired.html", runs=unpaired)
    return comparison_page(found, source="/v1/comparison")


@blueprint.post("/comparison")
def run_again() -> Any:
    """Gives all the runs the validation of the one named in `like`. Those that have it are not run again."""
    model = runs.read(backend, "".join(forms.values("like")))
    run_ids = []
    for run in (runs.read(backend, run_id) for run_id in forms.values("run")):
        if run["validation"] == model["validation"]:
            run_ids.append(run["id"])
        else:
            kept = {field: run[field] for field in ("name", "dataset_id", "criterion", "options")}
            spec = forms.load(NewRunSchema(), kept | {"validation": model["validation"]})
            run_ids.append(runs.start(backend, spec))
    forms.wait_briefly(lambda seconds: runs.wait(backend, run_ids, seconds))
    return forms.see(f"/comparison?{urlencode({'run': run_ids}, doseq=True)}")


def comparison_page(found: Document | None, **values: Any) -> str:
    if found:
        found = _in_words(found)
        values["datasets"] = [_on_dataset(found, dataset) for dataset in found["datasets"]]
        asked = {name: request.args.getlist(name) for name in ("run", *SHOWN)}
        values["download_query"] = urlencode({"format": "csv", **asked}, doseq=True)
        values["diagram"] = found["ranks"] and charts.critical_difference(found["ranks"])
    return page("jobs/comparison.html", comparison=found, **values)


def _in_words(found: Document) -> Document:
    """The document names criteria and metrics as the API does, and the page as its forms do."""
    names = [dataset["name"] for dataset in found["datasets"]]

    def reword(part: Document, field: str, kept: Sequence[str | None] = ()) -> Document:
        return part | {field: part[field] and spell_out(part[field], kept)}

    if ranks := found["ranks"]:
        ranks = reword(ranks, "recommended") | {
            "methods": [reword(each, "label") for each in ranks["methods"]]
        }
    return reword(found, "summary", names) | {
        "datasets": [reword(each, "summary", names) for each in found["datasets"]],
        "runs": [reword(each, "label") for each in found["runs"]],
        "left_out": [reword(each, "label") for each in found["left_out"]],
        "ranks": ranks,
    }


def _on_dataset(found: Document, dataset: Document) -> Document:
    own = {
        part: [each for each in found[part] if each["dataset_id"] == dataset["id"]]
        for part in ("runs", "pairs")
    }
    return dataset | own | {"charts": charts.of_runs(own["runs"], found["metric"], dataset["baseline"])}

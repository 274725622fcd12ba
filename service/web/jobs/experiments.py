"""Starting an experiment, and its result."""

from typing import Any

from ... import learn
from ...api.http.context import backend
from ...api.schemas.experiments import NewExperimentSchema
from ...api.schemas.results.comparisons import ComparisonQuery
from ...errors import Refusal
from ...evaluate import TASK_METRICS
from ...store.models import ACTIVE
from ...usecases import browse
from ...usecases.jobs import comparisons, experiments
from .. import forms
from ..lists.choices import datasets_with_rows
from ..rendering import MAX_ROWS, page
from ..site import blueprint
from .comparisons import SHOWN, comparison_page
from .plans import read_validation


@blueprint.get("/experiments/new")
def ask_for_experiment() -> str:
    criteria = {task: learn.criteria(task) for task in TASK_METRICS}
    return page("jobs/new_experiment.html", datasets=datasets_with_rows(), criteria=criteria)


@blueprint.post("/experiments")
def start_experiment() -> Any:
    """With no criterion ticked, it compares the three main ones of the datasets' task."""
    given = {
        "dataset_ids": forms.values("dataset_ids"),
        "validation": read_validation(),
        **forms.filled("name"),
    }
    if criteria := forms.values("criteria"):
        given["criteria"] = criteria
    experiment_id = experiments.start(backend, forms.load(NewExperimentSchema(), given))
    forms.wait_briefly(lambda seconds: experiments.wait(backend, experiment_id, seconds))
    return forms.see(f"/experiments/{experiment_id}")


@blueprint.get("/experiments/<experiment_id>")
def experiment(experiment_id: str) -> str:
    query, experiment = (
        forms.read_query(ComparisonQuery(only=SHOWN)),
        experiments.read(backend, experiment_id),
    )
    shown: dict[str, Any] = {
        "experiment": experiment,
        "failed": browse.find(backend, "runs", MAX_ROWS, experiment_id=experiment_id, status="failed").items,
        "source": f"/v1/experiments/{experiment_id}/comparison",
    }
    if experiment["status"] in ACTIVE:
        return comparison_page(None, **shown)
    try:
        return comparison_page(comparisons.of_experiment(backend, experiment_id, **query), **shown)
    except Refusal as refusal:
        return comparison_page(None, refusal={"message": str(refusal)}, **shown)

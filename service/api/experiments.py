"""Experiments: a run for each dataset, criterion and point of a grid, on shared folds."""

from itertools import product
from math import prod
from typing import Any

import orjson
from marshmallow import Schema, ValidationError, fields, validate
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..store import experiments, queries
from ..store.models import ACTIVE, FINAL, Experiment, Run
from .blueprint import Blueprint
from .context import database, jobs, settings
from .creating import IDEMPOTENCY_KEY, LOCATION, create, location
from .paging import NamedPageQuery, listing, page_of
from .planning import OptionsSchema, PlanSchema, ValidationSchema, plan_run
from .schemas import CascadeQuery, LabelsSchema, NamedSchema, Text, about
from .waiting import PREFER, created_or_accepted, wait_if_preferred

blueprint = Blueprint("experiments", "An experiment is a named set of runs on shared folds.")

MAIN_CRITERIA = ("information_gain", "gain_ratio", "v_per_value")


def _choices(item: fields.Field, **options: Any) -> fields.List:
    def each_once(values: list[Any]) -> None:
        if len({orjson.dumps(value) for value in values}) < len(values):
            raise ValidationError("Must not list a value twice.")

    some = validate.Length(min=1, error="Must list at least one value.")
    options.setdefault("metadata", {})["uniqueItems"] = True
    return fields.List(item, validate=[some, each_once], **options)


GridSchema = Schema.from_dict(
    {name: _choices(field) for name, field in OptionsSchema().fields.items()}, name="Grid"
)


class NewExperimentSchema(LabelsSchema, PlanSchema):
    dataset_ids = _choices(Text(), required=True)
    criteria = _choices(Text(), load_default=lambda: list(MAIN_CRITERIA))
    grid = fields.Nested(GridSchema, load_default=dict, metadata=about("The values to try for each option."))


class ExperimentEntrySchema(NamedSchema):
    dataset_ids = fields.List(fields.String(), required=True)
    criteria = fields.List(fields.String(), required=True)
    options = fields.Nested(OptionsSchema, required=True)
    grid = fields.Nested(GridSchema, required=True)
    validation = fields.Nested(ValidationSchema, required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(ACTIVE + FINAL))
    progress = fields.Float(required=True, validate=validate.Range(0, 1))
    run_counts = fields.Dict(fields.String(), fields.Integer(), required=True, metadata=about("By status."))


class ExperimentSchema(ExperimentEntrySchema):
    run_ids = fields.List(
        fields.String(), required=True, metadata=about("By dataset, then criterion, then point of the grid.")
    )


_STORED = [name for name in ExperimentEntrySchema().fields if name not in experiments.State._fields]


def read_experiment(experiment_id: str) -> dict[str, Any]:
    with database.read() as session:
        (document,) = _summarize(session, [queries.get(session, Experiment, experiment_id)])
        return {**document, "run_ids": experiments.run_ids(session, experiment_id)}


def find_experiments(**query: Any) -> dict[str, Any]:
    with database.read() as session:
        page = queries.newest(session, Experiment, **query)
        return listing(_summarize(session, page.items), page.cursor)


def _summarize(session: Session, rows: list[Experiment]) -> list[dict[str, Any]]:
    return [
        {name: getattr(row, name) for name in _STORED} | state._asdict()
        for row, state in zip(rows, experiments.states_of(session, rows), strict=True)
    ]


def _expand(body: dict[str, Any]) -> list[tuple[str, str, dict[str, Any]]]:
    """Each run's dataset, criterion and options. A dataset's runs are neighbours, so it is loaded once."""
    grid = body["grid"]
    for name in sorted(grid.keys() & body["options"].keys()):
        raise Refusal("conflicting_options", f"{name} is in both options and grid. Keep one.", option=name)
    runs = prod(map(len, [body["dataset_ids"], body["criteria"], *grid.values()]))
    if runs > settings.max_experiment_runs:
        raise Refusal(
            "too_many_runs",
            f"That is {runs:,} runs, and an experiment may have {settings.max_experiment_runs:,} "
            "(GAINTREE_MAX_EXPERIMENT_RUNS). Use a smaller grid, or several experiments.",
            option="grid",
        )
    points = [body["options"] | dict(zip(grid, point, strict=True)) for point in product(*grid.values())]
    return list(product(body["dataset_ids"], body["criteria"], points))


@blueprint.post("/experiments")
@blueprint.body(NewExperimentSchema)
@blueprint.headers(PREFER, IDEMPOTENCY_KEY)
@blueprint.answers(201, ExperimentSchema, description="The experiment has ended", headers=LOCATION)
@blueprint.answers(202, ExperimentSchema, description="The experiment is queued or running", headers=LOCATION)
def create_experiment(body: dict[str, Any]) -> Any:
    """Start an experiment"""
    plans = _expand(body)

    def insert(session: Session) -> Experiment:
        runs = [plan_run(session, *plan, body["validation"]) for plan in plans]
        session.add(experiment := Experiment(**body | {"validation": runs[0].validation}))
        session.flush()
        for run in runs:
            run.experiment_id = experiment.id
        jobs.enqueue(session, runs)
        return experiment

    experiment_id = create(insert, body)
    wait_if_preferred(Run.experiment_id == experiment_id)
    experiment = read_experiment(experiment_id)
    return experiment, created_or_accepted(experiment["status"]), location(experiment_id)


@blueprint.get("/experiments")
@blueprint.query(NamedPageQuery)
@blueprint.answers(200, page_of(ExperimentEntrySchema))
def list_experiments(query: dict[str, Any]) -> dict[str, Any]:
    """List experiments"""
    return find_experiments(**query)


@blueprint.get("/experiments/<experiment_id>")
@blueprint.headers(PREFER)
@blueprint.answers(200, ExperimentSchema)
def get_experiment(experiment_id: str) -> dict[str, Any]:
    """Get an experiment"""
    wait_if_preferred(Run.experiment_id == experiment_id)
    return read_experiment(experiment_id)


@blueprint.patch("/experiments/<experiment_id>")
@blueprint.body(LabelsSchema)
@blueprint.answers(200, ExperimentSchema)
def relabel_experiment(changes: dict[str, Any], experiment_id: str) -> dict[str, Any]:
    """Change an experiment's name or tags"""
    with database.write() as session:
        queries.relabel(session, Experiment, experiment_id, changes)
    return read_experiment(experiment_id)


@blueprint.post("/experiments/<experiment_id>/cancel")
@blueprint.answers(200, ExperimentSchema)
def cancel_experiment(experiment_id: str) -> dict[str, Any]:
    """Cancel an experiment

    The runs that have ended are kept, and can be compared.
    """
    with database.write() as session:
        experiments.mark_cancelled(session, experiment_id)
        jobs.cancel(session, Run.experiment_id == experiment_id)
    return read_experiment(experiment_id)


@blueprint.delete("/experiments/<experiment_id>")
@blueprint.query(CascadeQuery)
@blueprint.response(204)
def delete_experiment(query: dict[str, Any], experiment_id: str) -> None:
    """Delete an experiment, with its runs and their trees

    While it has runs, this needs `cascade=true`.
    """
    with database.write() as session:
        experiments.delete_experiment(session, experiment_id, **query)

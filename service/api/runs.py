"""Runs: the jobs that build one tree each."""

from typing import Any

from marshmallow import Schema, fields, validate
from sqlalchemy.orm import Session

from ..store import queries, runs
from ..store.models import ACTIVE, FINAL, SCORES, Run
from .blueprint import Blueprint
from .context import database, jobs
from .creating import IDEMPOTENCY_KEY, LOCATION, create, location
from .paging import NamedPageQuery, listing, page_of
from .planning import OptionsSchema, PlanSchema, ValidationSchema, plan_run
from .schemas import CascadeQuery, LabelsSchema, NamedSchema, Text, Time, about
from .waiting import PREFER, created_or_accepted, wait_if_preferred

blueprint = Blueprint("runs", "A run builds one tree from a dataset, and validates that choice.")


class NewRunSchema(LabelsSchema, PlanSchema):
    dataset_id = Text(required=True)
    criterion = Text(load_default="gain_ratio", metadata=about("A name from /v1/criteria, or `auto`."))


class RunErrorSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)


class TimingSchema(Schema):
    queued_seconds = fields.Float(allow_none=True)
    build_seconds = fields.Float(allow_none=True)
    validation_seconds = fields.Float(allow_none=True)


MetricsSchema = Schema.from_dict(
    {name: fields.Float(allow_none=True) for name in SCORES}
    | {"folds": fields.List(fields.Dict()), "confusion_matrix": fields.Raw(allow_none=True)},
    name="Metrics",
)


class RunSchema(NamedSchema):
    dataset_id = fields.String(required=True)
    criterion = fields.String(required=True)
    options = fields.Nested(OptionsSchema, required=True)
    validation = fields.Nested(ValidationSchema, required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(ACTIVE + FINAL))
    progress = fields.Float(required=True, validate=validate.Range(0, 1))
    tree_id = fields.String(required=True, allow_none=True)
    experiment_id = fields.String(required=True, allow_none=True)
    error = fields.Nested(RunErrorSchema(unknown="include"), required=True, allow_none=True)
    metrics = fields.Nested(
        MetricsSchema(unknown="include"),
        required=True,
        allow_none=True,
        metadata=about("From held-out rows. A list shows only the single figures."),
    )
    timing = fields.Nested(TimingSchema(unknown="include"), required=True, allow_none=True)
    started_at = Time(allow_none=True)
    finished_at = Time(allow_none=True)


class BuiltFromQuery(NamedPageQuery):
    """The filters that runs and trees share."""

    dataset_id = Text()
    experiment_id = Text()
    criterion = Text()
    status = fields.String(validate=validate.OneOf(ACTIVE + FINAL))


class RunsQuery(BuiltFromQuery):
    sort = fields.String(
        validate=validate.OneOf([sign + metric for metric in SCORES for sign in ("", "-")]),
        metadata=about("Lists the runs that have this metric, lowest first; with `-`, highest first."),
    )


_FIELDS = list(RunSchema().fields)


def summarize(run: Run) -> dict[str, Any]:
    """A run as lists show it."""
    return {name: getattr(run, name) for name in _FIELDS}


def read_run(run_id: str) -> dict[str, Any]:
    with database.read() as session:
        run, metrics = runs.with_metrics(session, run_id)
    return {**summarize(run), "metrics": metrics}


def find_runs(**query: Any) -> dict[str, Any]:
    with database.read() as session:
        page = runs.ranked(session, **query) if "sort" in query else queries.newest(session, Run, **query)
    return listing(map(summarize, page.items), page.cursor)


@blueprint.post("/runs")
@blueprint.body(NewRunSchema)
@blueprint.headers(PREFER, IDEMPOTENCY_KEY)
@blueprint.answers(201, RunSchema, description="The run has ended", headers=LOCATION)
@blueprint.answers(202, RunSchema, description="The run is queued or running", headers=LOCATION)
def create_run(body: dict[str, Any]) -> Any:
    """Start a run"""

    def insert(session: Session) -> Run:
        jobs.enqueue(session, [run := plan_run(session, **body)])
        return run

    run_id = create(insert, body)
    wait_if_preferred(Run.id == run_id)
    run = read_run(run_id)
    return run, created_or_accepted(run["status"]), location(run_id)


@blueprint.get("/runs")
@blueprint.query(RunsQuery)
@blueprint.answers(200, page_of(RunSchema))
def list_runs(query: dict[str, Any]) -> dict[str, Any]:
    """List runs"""
    return find_runs(**query)


@blueprint.get("/runs/<run_id>")
@blueprint.headers(PREFER)
@blueprint.answers(200, RunSchema)
def get_run(run_id: str) -> dict[str, Any]:
    """Get a run"""
    wait_if_preferred(Run.id == run_id)
    return read_run(run_id)


@blueprint.patch("/runs/<run_id>")
@blueprint.body(LabelsSchema)
@blueprint.answers(200, RunSchema)
def relabel_run(changes: dict[str, Any], run_id: str) -> dict[str, Any]:
    """Change a run's name or tags"""
    with database.write() as session:
        queries.relabel(session, Run, run_id, changes)
    return read_run(run_id)


@blueprint.post("/runs/<run_id>/cancel")
@blueprint.answers(200, RunSchema)
def cancel_run(run_id: str) -> dict[str, Any]:
    """Cancel a run

    A run that has ended stays as it is.
    """
    with database.write() as session:
        jobs.cancel(session, Run.id == run_id)
    return read_run(run_id)


@blueprint.delete("/runs/<run_id>")
@blueprint.query(CascadeQuery)
@blueprint.response(204)
def delete_run(query: dict[str, Any], run_id: str) -> None:
    """Delete a run and its tree

    If an alias names the tree, or the run is part of an experiment, this needs `cascade=true`.
    """
    with database.write() as session:
        runs.delete_run(session, run_id, **query)

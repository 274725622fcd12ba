"""Experiments: a run for each dataset, criterion and point of a grid, on shared folds."""

from math import prod
from typing import Any

import sqlalchemy as sql
from sqlalchemy.orm import Session

from ...errors import Refusal
from ...store import dependents, experiments, queries
from ...store.job_datasets import hold_datasets
from ...store.lists import Page
from ...store.models import Dataset, Experiment, Run, new_id
from ...store.shared_options import SharedValues
from .. import deletions
from ..backend import Backend, Document, public_fields
from ..idempotency import RequestKey, create_once, made_before
from .run_spec import RunPlanner

MAIN_CRITERIA = ("information_gain", "gain_ratio", "v_per_value")
DEFAULT_CRITERIA = {
    "classification": MAIN_CRITERIA,
    "regression": ("variance", "variance_ratio", "variance_per_value"),
}

_FIELDS = ("dataset_ids", "criteria", "options", "grid", "validation")


def start(backend: Backend, spec: Document, key: RequestKey | None = None) -> str:
    """Queues an experiment's runs, all or none, and gives its id."""
    if made := made_before(backend, key, spec):
        return made
    _check_grid(spec, backend.settings.max_experiment_runs)
    # The slow steps come before the transaction, which other writers wait for.
    with backend.read() as session:
        criteria = DEFAULT_CRITERIA[_common_task(session, spec["dataset_ids"])]
        experiment, runs = _plan(session, {"criteria": list(criteria), **spec})
    dataset_ids = {*spec["dataset_ids"], runs[0]["test_dataset_id"]} - {None}

    def insert(session: Session) -> Experiment:
        hold_datasets(session, dataset_ids)
        session.add(experiment)
        session.flush()
        backend.jobs.enqueue_experiment(session, runs)
        return experiment

    return create_once(backend, insert, key, spec)


def _common_task(session: Session, dataset_ids: list[str]) -> str:
    query = sql.select(Dataset.id, Dataset.task).where(Dataset.id.in_(dataset_ids))
    tasks, first = dict(session.execute(query).all()), dataset_ids[0]
    for other in dataset_ids:
        if other not in tasks:
            raise queries.NotFound("dataset", other)
        if tasks[other] != tasks[first]:
            raise Refusal(
                "wrong_task",
                f"Dataset {first} is for {tasks[first]} and dataset {other} is for {tasks[other]}. They "
                "share no metric to compare on, so start an experiment for each task.",
                option="dataset_ids",
            )
    return tasks[first]


def _check_grid(spec: Document, max_runs: int) -> None:
    grid = spec["grid"]
    if twice := grid.keys() & spec["options"].keys():
        name = min(twice)
        raise Refusal("conflicting_options", f"{name} is in both options and grid. Keep one.", option=name)
    runs = prod(map(len, [spec["dataset_ids"], spec.get("criteria", MAIN_CRITERIA), *grid.values()]))
    if runs > max_runs:
        raise Refusal(
            "too_many_runs",
            f"That is {runs:,} runs, and an experiment may have {max_runs:,} "
            "(GAINTREE_MAX_EXPERIMENT_RUNS). Use a smaller grid, or several experiments.",
            option="grid",
        )


def _plan(session: Session, spec: Document) -> tuple[Experiment, list[dict[str, Any]]]:
    """The experiment, and each run's columns. A dataset's runs are neighbours, so it is loaded once."""
    shared, runs = SharedValues(), []
    for dataset_id in spec["dataset_ids"]:
        planner = RunPlanner(session, dataset_id, spec["validation"])
        for run in planner.plan(spec["criteria"], spec["options"], spec["grid"]):
            runs.append(run | shared.split(run["options"]))

    filled_in = {"id": new_id(), "validation": runs[0]["validation"], "shared_values": shared.values}
    experiment = Experiment(**spec | filled_in)
    for run, run_id in zip(runs, sorted(new_id() for _ in runs), strict=True):
        run.update(id=run_id, experiment_id=experiment.id)
    return experiment, runs


def wait(backend: Backend, experiment_id: str, seconds: float) -> None:
    backend.jobs.wait(Run.experiment_id == experiment_id, seconds)


def read(backend: Backend, experiment_id: str) -> Document:
    with backend.read() as session:
        (document,) = _summarize(session, [queries.get(session, Experiment, experiment_id)])
        return {**document, "run_ids": experiments.run_ids(session, experiment_id)}


def search(backend: Backend, **query: Any) -> Page:
    with backend.read() as session:
        page = queries.newest(session, Experiment, **query)
        return Page(_summarize(session, page.items), page.cursor)


def _summarize(session: Session, rows: list[Experiment]) -> list[Document]:
    states = experiments.states_of(session, rows)
    return [public_fields(row, _FIELDS) | state._asdict() for row, state in zip(rows, states, strict=True)]


def relabel(backend: Backend, experiment_id: str, changes: Document) -> Document:
    with backend.write() as session:
        queries.relabel(session, Experiment, experiment_id, changes)
    return read(backend, experiment_id)


def cancel(backend: Backend, experiment_id: str) -> Document:
    """One that has ended stays as it is."""
    with backend.write() as session:
        experiment = queries.get(session, Experiment, experiment_id, lock=True)
        experiment.cancelled |= backend.jobs.cancel(session, Run.experiment_id == experiment_id)
    return read(backend, experiment_id)


def delete(backend: Backend, experiment_id: str, cascade: bool) -> None:
    with backend.write() as session:
        queries.get(session, Experiment, experiment_id, lock=True)
        if not cascade:
            dependents.require_cascade(*deletions.of_experiment(session, experiment_id))
        session.execute(sql.delete(Experiment).where(Experiment.id == experiment_id))

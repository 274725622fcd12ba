"""Experiments: a run for each dataset, criterion and point of a grid, on shared folds."""

from itertools import product
from math import prod
from typing import Any

import sqlalchemy as sql
from sqlalchemy.orm import Session

from ..errors import Refusal
from ..store import dependents, experiments, queries
from ..store.lists import Page
from ..store.models import Experiment, Run
from .backend import Backend, Document, public_fields
from .idempotency import RequestKey, create_once
from .run_spec import plan_run

MAIN_CRITERIA = ("information_gain", "gain_ratio", "v_per_value")

_FIELDS = ("dataset_ids", "criteria", "options", "grid", "validation")


def start(backend: Backend, spec: Document, key: RequestKey | None = None) -> str:
    """Queues an experiment's runs, all or none, and gives its id."""
    plans = _expand(spec, backend.settings.max_experiment_runs)

    def insert(session: Session) -> Experiment:
        runs = [plan_run(session, *plan, spec["validation"]) for plan in plans]
        experiment = Experiment(**spec | {"validation": runs[0].validation})
        session.add(experiment)
        session.flush()
        for run in runs:
            run.experiment_id = experiment.id
        backend.jobs.enqueue(session, runs)
        return experiment

    return create_once(backend, insert, key, spec)


def _expand(spec: Document, max_runs: int) -> list[tuple[str, str, dict[str, Any]]]:
    """Each run's dataset, criterion and options. A dataset's runs are neighbours, so it is loaded once."""
    grid = spec["grid"]
    if twice := grid.keys() & spec["options"].keys():
        name = min(twice)
        raise Refusal("conflicting_options", f"{name} is in both options and grid. Keep one.", option=name)
    runs = prod(map(len, [spec["dataset_ids"], spec["criteria"], *grid.values()]))
    if runs > max_runs:
        raise Refusal(
            "too_many_runs",
            f"That is {runs:,} runs, and an experiment may have {max_runs:,} "
            "(GAINTREE_MAX_EXPERIMENT_RUNS). Use a smaller grid, or several experiments.",
            option="grid",
        )
    points = [spec["options"] | dict(zip(grid, point, strict=True)) for point in product(*grid.values())]
    return list(product(spec["dataset_ids"], spec["criteria"], points))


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
            its_runs = Run.experiment_id == experiment_id
            dependents.require_cascade(
                dependents.deleted_runs(session, its_runs), dependents.deleted_aliases(session, its_runs)
            )
        session.execute(sql.delete(Experiment).where(Experiment.id == experiment_id))

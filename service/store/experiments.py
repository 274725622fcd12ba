"""Queries on experiments, and on the runs that a comparison reads."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ..evaluate import ComparedRun, DatasetSummary, FoldScores
from ..learn import AUTO, with_defaults
from .models import ACTIVE, FINAL, Dataset, Experiment, Run, RunMetrics
from .queries import Conflict
from .shared_options import whole_options

_METRICS_AT_ONCE = 100


class State(NamedTuple):
    status: str
    progress: float
    run_counts: dict[str, int]


def states_of(session: Session, experiments: Sequence[Experiment]) -> list[State]:
    """One failed run does not sink an experiment: it has succeeded if any of its runs has."""
    theirs = Run.experiment_id.in_([experiment.id for experiment in experiments])
    counts = {experiment.id: dict.fromkeys(ACTIVE + FINAL, 0) for experiment in experiments}
    by_status = select(Run.experiment_id, Run.status, func.count()).group_by(Run.experiment_id, Run.status)
    for experiment_id, status, count in session.execute(by_status.where(theirs)):
        counts[str(experiment_id)][status] = count
    begun = select(Run.experiment_id, func.sum(Run.progress)).group_by(Run.experiment_id)
    partly_done = dict(session.execute(begun.where(theirs, Run.status == "running")).all())
    return [_state(each, counts[each.id], partly_done.get(each.id, 0.0)) for each in experiments]


def _state(experiment: Experiment, counts: dict[str, int], partly_done: float) -> State:
    total, ended = sum(counts.values()), sum(counts[status] for status in FINAL)
    if ended < total:
        status = "queued" if counts["queued"] == total else "running"
        return State(status, (ended + partly_done) / total, counts)
    if experiment.cancelled:
        return State("cancelled", (ended - counts["cancelled"]) / max(total, 1), counts)
    return State(next((status for status in FINAL if counts[status]), "cancelled"), 1.0, counts)


def run_ids(session: Session, experiment_id: str) -> Sequence[str]:
    return session.scalars(select(Run.id).where(Run.experiment_id == experiment_id).order_by(Run.id)).all()


def load_entries(session: Session, which: ColumnElement[bool], metric: str | None) -> list[ComparedRun]:
    """The runs, oldest first, for a comparison on `metric`. All must have ended."""
    if active := session.scalars(select(Run.id).where(which, Run.status.in_(ACTIVE))).all():
        raise Conflict(
            "not_finished",
            f"Not every run has ended ({len(active):,} to go, such as {active[0]}). "
            "Ask again later, or send the header Prefer: wait=60.",
        )
    runs = session.scalars(select(Run).where(which).order_by(Run.id)).all()
    datasets = select(Dataset.id, Dataset.name, Dataset.target, Dataset.columns, Dataset.task)
    used = session.execute(datasets.where(Dataset.id.in_({run.dataset_id for run in runs}))).all()
    sources = {row.id: DatasetSummary(row.id, row.name, row.target, row.columns) for row in used}
    tasks = {row.id: row.task for row in used}
    outcomes = {run_id: FoldScores.of(metrics, metric) for run_id, metrics in _metrics_of(session, runs)}
    options = whole_options(session, runs)
    return [
        ComparedRun(
            run.id,
            sources[run.dataset_id],
            run.criterion,
            # An option that is newer than the run had its default.
            options[run.id]
            if run.criterion == AUTO
            else with_defaults(options[run.id], tasks[run.dataset_id]),
            run.validation,
            outcomes.get(run.id),
            run.status,
            run.error and run.error["message"],
            run.name,
            run.tree_id,
            run.built_with,
        )
        for run in runs
        if run.dataset_id in sources and run.id in options  # unless it was deleted between the queries
    ]


def _metrics_of(session: Session, runs: Sequence[Run]) -> Iterator[Any]:
    """A few at a time, since ten thousand of them would fill the memory."""
    for start in range(0, len(runs), _METRICS_AT_ONCE):
        some = [run.id for run in runs[start : start + _METRICS_AT_ONCE]]
        yield from session.execute(select(RunMetrics.__table__).where(RunMetrics.run_id.in_(some)))

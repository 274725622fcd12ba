"""Queries on runs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from .models import ACTIVE, FINAL, Alias, Experiment, Report, Run, Score
from .queries import NotFound, Page, get, has_tag, paged, refuse_if_needed


def with_metrics(session: Session, run_id: str) -> tuple[Run, Any]:
    """A run and its whole metrics, read at one moment."""
    statement = select(Run, Report.metrics).outerjoin(Report).where(Run.id == run_id)
    if (found := session.execute(statement).one_or_none()) is None:
        raise NotFound("run", run_id)
    return found[0], found[1]


def ranked(
    session: Session, sort: str, limit: int, cursor: str | None = None, tag: Sequence[str] = (), **equal: str
) -> Page:
    """A page of the runs that have a metric, lowest first; `-metric` is highest first."""
    # A filter on the score's own copy of a column lets one index both filter and sort.
    filters = [getattr(Score, name, getattr(Run, name)) == value for name, value in equal.items()]
    tags = [has_tag(Run, Score.run_id, each) for each in tag]
    statement = select(Run).join(Score).where(Score.metric == sort.removeprefix("-"), *filters, *tags)
    return paged(session, statement, [Score.value, Score.run_id], limit, cursor, sort.startswith("-"))


def delete_run(session: Session, run_id: str, cascade: bool) -> None:
    run = get(session, Run, run_id, lock=True)
    if not cascade:
        refuse_if_needed(session, "aliases", Alias.tree_id == run.tree_id)
        refuse_if_needed(session, "experiments", Experiment.id == run.experiment_id)
    session.execute(delete(Run).where(Run.id == run_id))


def count_by_status(session: Session) -> dict[str, int]:
    counts = session.execute(select(Run.status, func.count()).group_by(Run.status))
    return dict.fromkeys(ACTIVE + FINAL, 0) | dict(counts.all())


def latest_timings(session: Session, limit: int) -> Sequence[Any]:
    statement = select(Run.timing).where(Run.status == "succeeded").order_by(Run.id.desc()).limit(limit)
    return session.scalars(statement).all()

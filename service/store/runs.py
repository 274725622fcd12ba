"""Queries on runs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from .lists import Page, by_rarity, narrowed, paged, with_rows
from .models import ACTIVE, FINAL, Alias, Experiment, Run, RunMetrics, SortKey
from .queries import NotFound, get, refuse_if_needed

SORTED_AT_ONCE = 1_500
"""Fewer runs than this are sorted. More are met soon enough by walking the scores in order."""


def with_metrics(session: Session, run_id: str) -> tuple[Run, Any]:
    """A run and its whole metrics, read at one moment."""
    statement = select(Run, RunMetrics.metrics).outerjoin(RunMetrics).where(Run.id == run_id)
    if (found := session.execute(statement).one_or_none()) is None:
        raise NotFound("run", run_id)
    return found[0], found[1]


def ranked(session: Session, sort: str, limit: int, cursor: str | None = None, **wanted: Any) -> Page:
    """A page of the runs that have a metric, lowest first; `-metric` is highest first."""
    if wanted.pop("status", "succeeded") != "succeeded":
        return Page([], None)
    scored, order = _scores(session, sort.removeprefix("-"), wanted)
    ids = paged(session, scored, order, limit, cursor, descending=sort.startswith("-"))
    return with_rows(session, Run.id, ids)


def _scores(session: Session, metric: str, wanted: dict[str, Any]) -> tuple[Select[Any], list[Any]]:
    """The ids of the wanted runs that have the metric, and the keys of their order."""
    scored, filters = select(SortKey.run_id).where(SortKey.metric == metric), by_rarity(session, Run, wanted)
    # Scores have their own copy of some columns, so that one index both filters and sorts.
    indexed = next((each for each in filters if each.column in SortKey.__table__.c), None)
    if filters and filters[0] is not indexed and filters[0].size < SORTED_AT_ONCE:
        few = narrowed(filters[0].ids, filters[1:])
        run_id = few.selected_columns[0]
        value = (
            select(SortKey.value).where(SortKey.metric == metric, SortKey.run_id == run_id).scalar_subquery()
        )
        return few.where(value.is_not(None)), [value, run_id]
    if indexed:
        scored = scored.where(getattr(SortKey, indexed.column) == wanted[indexed.column])
    return narrowed(scored, [each for each in filters if each is not indexed]), [
        SortKey.value,
        SortKey.run_id,
    ]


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

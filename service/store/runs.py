"""Queries on runs."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from .lists import Page, by_rarity, narrowed, paged, with_rows
from .models import ACTIVE, FINAL, Run, RunCurves, RunMetrics, SortKey
from .queries import NotFound

SORTED_AT_ONCE = 1_500
"""Fewer runs than this are sorted. More are met soon enough by walking the scores in order."""


def with_metrics(session: Session, run_id: str) -> tuple[Run, Any]:
    """A run and its whole metrics, read at one moment."""
    return _with_result(session, run_id, RunMetrics.metrics)


def with_curves(session: Session, run_id: str) -> tuple[Run, Any]:
    return _with_result(session, run_id, RunCurves.counts)


def _with_result(session: Session, run_id: str, column: InstrumentedAttribute[Any]) -> tuple[Run, Any]:
    statement = select(Run, column).outerjoin(column.class_).where(Run.id == run_id)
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
        value = select(SortKey.value).filter_by(metric=metric, run_id=run_id).scalar_subquery()
        return few.where(value.is_not(None)), [value, run_id]
    if indexed:
        scored = scored.where(getattr(SortKey, indexed.column) == wanted[indexed.column])
    others = [each for each in filters if each is not indexed]
    return narrowed(scored, others), [SortKey.value, SortKey.run_id]


def count_by_status(session: Session) -> dict[str, int]:
    counts = session.execute(select(Run.status, func.count()).group_by(Run.status))
    return dict.fromkeys(ACTIVE + FINAL, 0) | dict(counts.all())


def latest_timings(session: Session, limit: int) -> Sequence[Any]:
    statement = select(Run.timing).where(Run.status == "succeeded").order_by(Run.id.desc()).limit(limit)
    return session.scalars(statement).all()

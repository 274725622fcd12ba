"""Queries on evaluations."""

from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from .lists import Page, by_rarity, narrowed, paged, with_rows
from .models import ACTIVE, Evaluation, EvaluationTree
from .queries import NotFound, newest


def with_results(session: Session, evaluation_id: str) -> Evaluation:
    """An evaluation and its results, read at one moment."""
    if (evaluation := session.get(Evaluation, evaluation_id, options=[undefer("*")])) is None:
        raise NotFound("evaluation", evaluation_id)
    return evaluation


def curves_of(session: Session, evaluation_id: str, tree_id: str) -> Any:
    return session.scalar(
        select(EvaluationTree.curves).filter_by(evaluation_id=evaluation_id, tree_id=tree_id)
    )


def newest_evaluations(
    session: Session, limit: int, cursor: str | None = None, tree_id: str | None = None, **wanted: Any
) -> Page:
    if tree_id is None:
        return newest(session, Evaluation, limit, cursor, **wanted)
    of_tree = select(EvaluationTree.evaluation_id).where(EvaluationTree.tree_id == tree_id)
    ids = narrowed(of_tree, by_rarity(session, Evaluation, wanted))
    return with_rows(
        session, Evaluation.id, paged(session, ids, [EvaluationTree.evaluation_id], limit, cursor)
    )


def cancelled_evaluations(session: Session, dataset_id: str) -> str:
    """What losing the dataset's rows would do, as a phrase for `dependents.require_cascade`."""
    active = (Evaluation.dataset_id == dataset_id) & Evaluation.status.in_(ACTIVE)
    count = session.scalar(select(func.count()).where(active)) or 0
    if count > 1:
        return f"cancel {count:,} evaluations that still need the rows"
    return "cancel 1 evaluation that still needs the rows" if count else ""

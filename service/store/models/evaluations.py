"""Evaluations. They name their dataset and trees without foreign keys, since they outlive both."""

from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Tag, listed_by, part_of
from .jobs import Job


class Evaluation(Job):
    __tablename__ = "evaluations"
    __table_args__ = (*listed_by("name", "dataset_id", "status"), Index(None, "status", "turn", "size"))

    dataset_id: Mapped[str]
    tree_ids: Mapped[Any]
    labels: Mapped[Any]
    """Each tree as the request named it: by its id, or as `@alias`."""
    metric: Mapped[str]
    rope: Mapped[float | None]
    summary: Mapped[str | None]
    best: Mapped[str | None]
    # These are large, so they come last and lists never read them.
    pairs: Mapped[Any | None] = mapped_column(deferred=True, sort_order=1)
    results: Mapped[Any | None] = mapped_column(deferred=True, sort_order=1)


class EvaluationTree(Base):
    """One of an evaluation's trees, by which lists find it."""

    __tablename__ = "evaluation_trees"

    tree_id: Mapped[str] = mapped_column(primary_key=True)
    evaluation_id: Mapped[str] = part_of("evaluations", primary_key=True, index=True)
    curves: Mapped[Any | None]
    """The counts from which the tree's curves are drawn."""


class EvaluationTag(Tag):
    __tablename__ = "evaluation_tags"

    owner_id: Mapped[str] = part_of("evaluations", primary_key=True, index=True)

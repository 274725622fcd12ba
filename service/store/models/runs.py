"""Experiments, runs and what a run measured."""

from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Named, Tag, listed_by, part_of
from .jobs import Job

SCORES = (
    "accuracy",
    "balanced_accuracy",
    "macro_f1",
    "kappa",
    "log_loss",
    "roc_auc",
    "average_precision",
    "brier",
    "cost",
    "r2",
    "rmse",
    "mae",
    "coverage",
    "leaves",
    "depth",
)
"""The metrics by which runs can be sorted."""


class Experiment(Named):
    """Its status and progress are those of its runs."""

    __tablename__ = "experiments"
    __table_args__ = listed_by("name")

    dataset_ids: Mapped[Any]
    criteria: Mapped[Any]
    options: Mapped[Any]
    grid: Mapped[Any]
    validation: Mapped[Any | None]
    cancelled: Mapped[bool] = mapped_column(default=False)
    """As a whole. Cancelling one of its runs does not set this."""
    shared_values: Mapped[Any | None] = mapped_column(deferred=True)
    """The large values of its runs' options. See `store.shared_options`."""


class Run(Job):
    __tablename__ = "runs"
    __table_args__ = (
        *listed_by("name", "dataset_id", "test_dataset_id", "experiment_id", "criterion", "status"),
        Index(None, "experiment_id", "status", "id"),
        Index(None, "status", "turn", "size", "experiment_id"),
    )

    dataset_id: Mapped[str] = part_of("datasets")
    test_dataset_id: Mapped[str | None] = part_of("datasets")
    """Cleared before that dataset is deleted, so that the run stays. `validation` keeps the id."""
    experiment_id: Mapped[str | None] = part_of("experiments")
    criterion: Mapped[str]
    options: Mapped[Any]
    """What the learner is given. Under `auto`, an option that is absent is chosen."""
    shared_options: Mapped[Any | None]
    """For each option that is left empty above, the index of its value in `Experiment.shared_values`."""
    validation: Mapped[Any | None]

    tree_id: Mapped[str | None]
    built_with: Mapped[Any | None]
    metrics: Mapped[Any | None]
    """The figures of `RunMetrics.metrics` that are single numbers: what a list shows."""


class RunMetrics(Base):
    """A run's whole metrics. Folds and confusion matrices are large, so lists never read them."""

    __tablename__ = "reports"

    run_id: Mapped[str] = part_of("runs", primary_key=True)
    metrics: Mapped[Any]


class RunCurves(Base):
    """The counts of held-out rows from which a run's curves are drawn."""

    __tablename__ = "curves"

    run_id: Mapped[str] = part_of("runs", primary_key=True)
    counts: Mapped[Any]


class SortKey(Base):
    """One of a run's `SCORES`, with the run's filters beside it: one index serves every metric."""

    __tablename__ = "scores"
    __table_args__ = tuple(
        Index(None, *filters, "metric", "value", "run_id")
        for filters in [(), ("dataset_id",), ("experiment_id",), ("criterion",)]
    )

    run_id: Mapped[str] = part_of("runs", primary_key=True)
    metric: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[float]
    dataset_id: Mapped[str]
    experiment_id: Mapped[str | None]
    criterion: Mapped[str]


class ExperimentTag(Tag):
    __tablename__ = "experiment_tags"

    owner_id: Mapped[str] = part_of("experiments", primary_key=True, index=True)


class RunTag(Tag):
    __tablename__ = "run_tags"

    owner_id: Mapped[str] = part_of("runs", primary_key=True, index=True)

"""The tables. Ids sort by time of creation, so an index that ends in `id` gives a list newest first."""

import secrets
import time
from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, Double, ForeignKey, Index, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.types import TypeDecorator

ACTIVE = ("queued", "running")
FINAL = ("succeeded", "failed", "cancelled")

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
    "leaves",
    "depth",
)
"""The metrics by which runs can be sorted."""


def new_id() -> str:
    return f"{time.time_ns():016x}{secrets.token_hex(4)}"


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """SQLite forgets a time's zone and PostgreSQL answers in its own, so both hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(naming_convention={"ix": "%(table_name)s_by_%(column_0_N_name)s"})
    type_annotation_map: ClassVar = {
        str: Text().with_variant(Text(collation="C"), "postgresql"),  # both sort by code point
        int: BigInteger,
        float: Double,
        datetime: UtcTime,
        Any: JSON(none_as_null=True),
    }


def part_of(table: str, **options: Any) -> Mapped[Any]:
    """The id of a row in `table`, whose deletion deletes this row too."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def listed_by(*columns: str) -> tuple[Index, ...]:
    return tuple(Index(None, column, "id") for column in columns)


class Resource(Base):
    __abstract__ = True

    id: Mapped[str] = mapped_column(primary_key=True, default=new_id, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=now, sort_order=-1)


class Named(Resource):
    __abstract__ = True

    name: Mapped[str | None] = mapped_column(sort_order=-1)
    tags: Mapped[Any] = mapped_column(default=dict, sort_order=-1)
    """As the user gave them. Lists search the rows of `TAGS` instead."""


class Dataset(Named):
    __tablename__ = "datasets"
    __table_args__ = listed_by("name", "fingerprint")

    fingerprint: Mapped[str]
    rows: Mapped[int]
    rows_erased: Mapped[bool] = mapped_column(default=False)
    target: Mapped[str]
    classes: Mapped[Any]
    columns: Mapped[Any]
    reading: Mapped[Any]
    warnings: Mapped[Any]


class Chunk(Base):
    """A piece of a dataset's encoded table."""

    __tablename__ = "chunks"

    dataset_id: Mapped[str] = part_of("datasets", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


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


class Run(Named):
    __tablename__ = "runs"
    __table_args__ = (
        *listed_by("name", "dataset_id", "test_dataset_id", "experiment_id", "criterion", "status"),
        Index(None, "experiment_id", "status", "id"),
    )

    dataset_id: Mapped[str] = part_of("datasets")
    test_dataset_id: Mapped[str | None] = part_of("datasets")
    """Cleared before that dataset is deleted, so that the run stays. `validation` keeps the id."""
    experiment_id: Mapped[str | None] = part_of("experiments")
    criterion: Mapped[str]
    options: Mapped[Any]
    """What the learner is given. Under `auto`, an option that is absent is chosen."""
    validation: Mapped[Any | None]

    status: Mapped[str] = mapped_column(default="queued")
    progress: Mapped[float] = mapped_column(default=0.0)
    worker_id: Mapped[str | None]
    crashes: Mapped[int] = mapped_column(default=0)
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    tree_id: Mapped[str | None]
    error: Mapped[Any | None]
    timing: Mapped[Any | None]
    metrics: Mapped[Any | None]
    """The figures of `RunMetrics.metrics` that are single numbers: what a list shows."""
    warnings: Mapped[Any] = mapped_column(default=list, server_default="[]")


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


class StoredTree(Resource):
    __tablename__ = "trees"

    run_id: Mapped[str] = part_of("runs", index=True, unique=True)
    dataset_id: Mapped[str]
    experiment_id: Mapped[str | None]
    criterion: Mapped[str]
    summary: Mapped[Any]
    document: Mapped[bytes] = mapped_column(deferred=True)  # last, so SQLite reads the rest without it


class Alias(Base):
    __tablename__ = "aliases"

    name: Mapped[str] = mapped_column(primary_key=True)
    tree_id: Mapped[str] = part_of("trees", index=True)
    updated_at: Mapped[datetime] = mapped_column(default=now, onupdate=now, index=True)


class Tag(Base):
    __abstract__ = True

    tag: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)


class DatasetTag(Tag):
    __tablename__ = "dataset_tags"

    owner_id: Mapped[str] = part_of("datasets", primary_key=True, index=True)


class ExperimentTag(Tag):
    __tablename__ = "experiment_tags"

    owner_id: Mapped[str] = part_of("experiments", primary_key=True, index=True)


class RunTag(Tag):
    __tablename__ = "run_tags"

    owner_id: Mapped[str] = part_of("runs", primary_key=True, index=True)


TAGS: dict[type[Named], Any] = {Dataset: DatasetTag, Experiment: ExperimentTag, Run: RunTag}


class IdempotencyKey(Base):
    __tablename__ = "idempotency_keys"

    key: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    resource_id: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now, index=True)


class Heartbeat(Base):
    """A job worker's heartbeat."""

    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[float]
    """By `Database.clock`."""

"""Datasets and their rows."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Named, Tag, listed_by, part_of


class Dataset(Named):
    __tablename__ = "datasets"
    __table_args__ = listed_by("name", "fingerprint", "task", "parent_id")

    parent_id: Mapped[str | None]
    """Not a foreign key, since a version outlives its parent."""
    fingerprint: Mapped[str]
    rows: Mapped[int]
    rows_erased: Mapped[bool] = mapped_column(default=False)
    stored_bytes: Mapped[int] = mapped_column(default=0)
    target: Mapped[str]
    task: Mapped[str] = mapped_column(default="classification")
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


class DatasetTag(Tag):
    __tablename__ = "dataset_tags"

    owner_id: Mapped[str] = part_of("datasets", primary_key=True, index=True)

"""Trees, where they came from, and their aliases."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Named, Resource, Tag, listed_by, part_of


class StoredTree(Resource):
    """An imported tree has no run, dataset or experiment."""

    __tablename__ = "trees"

    run_id: Mapped[str | None] = part_of("runs", index=True, unique=True)
    dataset_id: Mapped[str | None]
    experiment_id: Mapped[str | None]
    criterion: Mapped[str]
    summary: Mapped[Any]
    task: Mapped[str] = mapped_column(server_default="classification")
    built_with: Mapped[Any | None]
    document: Mapped[bytes] = mapped_column(deferred=True)  # last, so SQLite reads the rest without it


class Import(Named):
    """Stands in for the run of an imported tree: it has the name and tags by which lists find the tree."""

    __tablename__ = "imports"
    __table_args__ = listed_by("name", "criterion")

    id: Mapped[str] = part_of("trees", primary_key=True, sort_order=-2)
    criterion: Mapped[str]


class ImportTag(Tag):
    __tablename__ = "import_tags"

    owner_id: Mapped[str] = part_of("imports", primary_key=True, index=True)


class Alias(Base):
    __tablename__ = "aliases"

    name: Mapped[str] = mapped_column(primary_key=True)
    tree_id: Mapped[str] = part_of("trees", index=True)
    updated_at: Mapped[datetime] = mapped_column(index=True)
    """The time of its latest move."""


class AliasMove(Base):
    """An entry in an alias's history. It has no foreign key, since the history outlives the trees."""

    __tablename__ = "alias_moves"

    name: Mapped[str] = mapped_column(primary_key=True)
    moved_at: Mapped[datetime] = mapped_column(primary_key=True)
    """Later than that of the alias's move before, whatever the clocks say."""
    tree_id: Mapped[str]
    is_rollback: Mapped[bool] = mapped_column(default=False)
    previous_at: Mapped[datetime | None]
    """The move to which a rollback goes from here."""

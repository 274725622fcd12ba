"""Trees and their aliases."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, Resource, now, part_of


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

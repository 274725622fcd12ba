"""What runs and evaluations share as jobs: a place in the queue, and a status."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from .base import Named

ACTIVE = ("queued", "running")
FINAL = ("succeeded", "failed", "cancelled")


class Job(Named):
    __abstract__ = True

    status: Mapped[str] = mapped_column(default="queued")
    progress: Mapped[float] = mapped_column(default=0.0)
    size: Mapped[int] = mapped_column(default=1)
    turn: Mapped[int | None]
    """The lowest starts first. An experiment's runs have none until they are next. See `jobs.turns`."""
    worker_id: Mapped[str | None]
    crashes: Mapped[int] = mapped_column(default=0)
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    error: Mapped[Any | None]
    timing: Mapped[Any | None]
    warnings: Mapped[Any] = mapped_column(default=list, server_default="[]")

    @property
    def kind(self) -> str:
        """`run` or `evaluation`."""
        return type(self).__name__.lower()

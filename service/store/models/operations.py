"""What the service keeps for its own work."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from .base import Base, now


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

"""The datasets that a job reads."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from .datasets import require_rows
from .models import Dataset

_DESCRIPTION = ("rows", "task", "target", "classes", "columns", "fingerprint")


def describe(dataset: Dataset) -> dict[str, Any]:
    """What the checks that need no rows are told."""
    return {name: getattr(dataset, name) for name in _DESCRIPTION}


def hold_datasets(session: Session, ids: Collection[str]) -> None:
    """Refuses unless all have their rows. Nobody can erase or delete those until the transaction ends."""
    with_rows = select(Dataset.id).where(Dataset.id.in_(ids), ~Dataset.rows_erased)
    held = session.scalars(with_rows.with_for_update(read=True)).all()
    for dataset_id in sorted(set(ids).difference(held)):
        require_rows(session, dataset_id)  # says what became of it

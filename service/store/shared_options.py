"""Storing once the large options that an experiment's runs share, such as 5,000 names in `ignore`.

The experiment keeps each different list or mapping, and a run keeps its index.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from .models import Experiment, Run


class SharedValues:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self._index_by_text: dict[bytes, int] = {}
        self._index_by_identity: dict[int, tuple[int, Any]] = {}
        """Spares writing the same object out for every run. It holds the object, so its id stays its own."""

    def split(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The columns `options` and `shared_options` for a run with these options."""
        shared = {name: self._index(value) for name, value in options.items() if _is_large(value)}
        return {"options": {**options, **dict.fromkeys(shared)}, "shared_options": shared or None}

    def _index(self, value: Any) -> int:
        if id(value) not in self._index_by_identity:
            index = self._index_by_text.setdefault(orjson.dumps(value), len(self.values))
            if index == len(self.values):
                self.values.append(value)
            self._index_by_identity[id(value)] = index, value
        return self._index_by_identity[id(value)][0]


def _is_large(value: Any) -> bool:
    return isinstance(value, list | dict) and bool(value)


def whole_options(session: Session, runs: Sequence[Run]) -> dict[str, dict[str, Any]]:
    """Each run's options with the shared ones put back, by its id. A deleted run may be absent."""
    values: dict[str | None, Any] = {}
    if sharing := {run.experiment_id for run in runs if run.shared_options}:
        stored = select(Experiment.id, Experiment.shared_values).where(Experiment.id.in_(sharing))
        values = dict(session.execute(stored).all())
    options = {}
    for run in runs:
        if not run.shared_options:
            options[run.id] = run.options
        elif shared := values.get(run.experiment_id):
            options[run.id] = run.options | {name: shared[at] for name, at in run.shared_options.items()}
    return options

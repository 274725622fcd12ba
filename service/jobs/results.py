"""What each kind of job makes, and how that is stored."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, update

from ..store.models import (
    SCORES,
    Evaluation,
    EvaluationTree,
    Job,
    Run,
    RunCurves,
    RunMetrics,
    SortKey,
    StoredTree,
)


def queued_seconds(job: Job) -> float:
    """Never below 0, though two machines' clocks may differ."""
    return max(((job.started_at or job.created_at) - job.created_at).total_seconds(), 0.0)


class RunResult(NamedTuple):
    tree_id: str
    summary: dict[str, int]
    document: bytes
    metrics: dict[str, Any] | None
    timing: dict[str, float | None]
    warnings: Sequence[dict[str, str]] = ()
    curves: dict[str, Any] | None = None
    built_with: dict[str, str] | None = None
    task: str = "classification"

    @property
    def columns(self) -> dict[str, Any]:
        figures = self.metrics and {name: value for name, value in self.metrics.items() if _is_figure(value)}
        return {
            "tree_id": self.tree_id,
            "timing": self.timing,
            "metrics": figures,
            "warnings": self.warnings,
            "built_with": self.built_with,
        }

    @property
    def logged(self) -> dict[str, Any]:
        return {"tree_id": self.tree_id, **self.timing}

    def store(self, connection: Connection, run: Run) -> None:
        origin = {name: getattr(run, name) for name in ("dataset_id", "experiment_id", "criterion")}
        origin["run_id"] = run.id
        tree: dict[str, Any] = {"id": self.tree_id, "summary": self.summary, "document": self.document}
        tree |= {"task": self.task, "built_with": self.built_with}
        connection.execute(insert(StoredTree), origin | tree)
        if self.curves:
            connection.execute(insert(RunCurves), {"run_id": run.id, "counts": self.curves})
        if metrics := self.metrics:
            connection.execute(insert(RunMetrics), {"run_id": run.id, "metrics": metrics})
            known = [name for name in SCORES if metrics.get(name) is not None]
            if keys := [origin | {"metric": name, "value": metrics[name]} for name in known]:
                connection.execute(insert(SortKey), keys)


def _is_figure(value: Any) -> bool:
    return value is None or isinstance(value, int | float)


class EvaluationOutcome(NamedTuple):
    document: Mapping[str, Any]
    curves: Sequence[Any]
    """For each tree."""
    timing: dict[str, float]

    @property
    def columns(self) -> dict[str, Any]:
        names = ("rope", "summary", "best", "warnings", "results", "pairs")
        return {"timing": self.timing, **{name: self.document[name] for name in names}}

    @property
    def logged(self) -> dict[str, Any]:
        return self.timing

    def store(self, connection: Connection, evaluation: Evaluation) -> None:
        for tree_id, curves in zip(evaluation.tree_ids, self.curves, strict=True):
            its_row = update(EvaluationTree).filter_by(evaluation_id=evaluation.id, tree_id=tree_id)
            connection.execute(its_row.values(curves=curves))

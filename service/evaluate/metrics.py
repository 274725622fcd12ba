"""The metrics of both tasks, by name."""

from ..errors import Refusal
from ..table import Task
from .classification.metrics import CLASS_METRICS
from .figures import Metric
from .regression.metrics import QUANTITY_METRICS

TASK_METRICS: dict[Task, dict[str, Metric]] = {
    "classification": CLASS_METRICS,
    "regression": QUANTITY_METRICS,
}
"""The first of each task is its default."""

METRICS = CLASS_METRICS | QUANTITY_METRICS

_TARGETS = {"classification": "classes", "regression": "a quantity"}


def choose_metric(name: str | None, task: Task) -> str:
    """The metric that was asked for, or the task's default."""
    own = TASK_METRICS[task]
    if name is None:
        return next(iter(own))
    if name not in own:
        message = (
            f"{name} is not a metric for {task}, and these trees predict {_TARGETS[task]}. "
            f"Use one of {', '.join(own)}."
        )
        raise Refusal("wrong_task", message, option="metric")
    return name

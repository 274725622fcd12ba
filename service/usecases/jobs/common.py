"""What the use cases of runs and evaluations share."""

from collections.abc import Iterable

from ...store.models import ACTIVE, Job
from ...store.queries import Conflict
from ..backend import Document, public_fields

_STATE = ("status", "progress", "error", "warnings", "timing", "started_at", "finished_at")


def job_fields(job: Job, names: Iterable[str]) -> Document:
    """What every job shows, and these other columns."""
    return public_fields(job, [*names, *_STATE])


def why_unsuccessful(job: Job) -> Conflict:
    """The refusal of curves for a job that has not succeeded."""
    if job.status in ACTIVE:
        message = f"The {job.kind} has not ended. Ask again later, or send Prefer: wait=60."
        return Conflict("not_finished", message)
    message = f"The {job.kind} has no curves, since its status is {job.status}. Start another."
    return Conflict("no_curves", message)

"""The log's lines about jobs."""

import logging
from typing import Any

from ..store.models import Job

_log = logging.getLogger(__package__)


def log_job(level: int, job: Job, event: str, error: BaseException | None = None, **facts: Any) -> None:
    """Logs "Run started" with a `run_id`, "Evaluation failed" with an `evaluation_id`, and so on."""
    _log.log(
        level, f"{job.kind.capitalize()} {event}", exc_info=error, extra={f"{job.kind}_id": job.id, **facts}
    )

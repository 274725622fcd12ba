"""What a worker does with a run. The only part that knows DBOS."""

from .queue import Jobs, QueueFull, migrate

__all__ = ["Jobs", "QueueFull", "migrate"]

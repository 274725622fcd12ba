"""The queue of runs, its workers and recovery from crashes. Only this package uses DBOS."""

from .queue import Jobs, QueueFull, migrate

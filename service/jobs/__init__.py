"""The queue of runs and evaluations, its workers and recovery from crashes. Only this package uses DBOS."""

from .queue import Jobs, QueueFull, migrate
from .turns import size_of

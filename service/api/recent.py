"""A cache for large things, which gives its memory back as soon as it is left alone."""

from threading import Lock, Timer
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    def __init__(self, places: int, seconds: float) -> None:
        self._places, self._seconds = places, seconds
        self._values: dict[str, Value] = {}
        self._timers: dict[str, Timer] = {}
        self._lock = Lock()

    def get(self, key: str) -> Value | None:
        return self._values.get(key)

    def keep(self, key: str, value: Value) -> None:
        """For so many seconds from now, or until its place is needed."""
        with self._lock:
            if key in self._timers:
                self._timers.pop(key).cancel()
            elif len(self._timers) == self._places:
                self._timers.pop(oldest := next(iter(self._timers))).cancel()
                self._values.pop(oldest, None)
            self._values[key] = value
            timer = self._timers[key] = Timer(self._seconds, self._values.pop, (key, None))
            timer.daemon = True
            timer.start()

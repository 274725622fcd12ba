"""Sharing tasks between the calling thread and some helpers."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, Self, TypeVar

Result = TypeVar("Result")


class Crew(Generic[Result]):
    """The caller does a task itself whenever its helpers have enough waiting, so few tasks are ever held."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(max(1, threads - 1))
        self._most_waiting = 4 * (threads - 1)
        self._tasks: list[Callable[[], Result]] = []
        self._futures: list[Future[Result]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def give(self, task: Callable[[], Result]) -> None:
        busy = sum(not future.done() for future in self._futures) >= self._most_waiting
        self._tasks.append(task)
        self._futures.append(_done_here(task) if busy else self._pool.submit(task))

    def results(self) -> list[Result]:
        """Help with what is still waiting, then return every result in the order given."""
        for index in reversed(range(len(self._tasks))):
            if self._futures[index].cancel():
                self._futures[index] = _done_here(self._tasks[index])
        return [future.result() for future in self._futures]


def _done_here(task: Callable[[], Result]) -> Future[Result]:
    future: Future[Result] = Future()
    future.set_result(task())
    return future

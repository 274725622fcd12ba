"""Building subtrees on several threads."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from ..partitioner.node_buffer import NodeBuffer

_WAITING_PER_THREAD = 4


class SubtreePool:
    """A waiting subtree holds a copy of its samples, so the calling thread builds one when too many wait."""

    def __init__(self, threads: int) -> None:
        self._others = ThreadPoolExecutor(threads - 1) if threads > 1 else None
        self._max_waiting = _WAITING_PER_THREAD * (threads - 1)
        self._waiting: deque[tuple[int, Callable[[], NodeBuffer]]] = deque()
        self._futures: list[Future[None]] = []
        self._built: dict[int, NodeBuffer] = {}

    def submit(self, placeholder: int, build: Callable[[], NodeBuffer]) -> None:
        self._waiting.append((placeholder, build))
        if self._others and len(self._waiting) < self._max_waiting:
            self._futures.append(self._others.submit(self._build_next))
        else:
            self._build_next()

    def results(self) -> list[tuple[int, NodeBuffer]]:
        """Help with what still waits, then return each placeholder with its subtree, in a fixed order."""
        while self._waiting:
            self._build_next()
        for future in self._futures:
            future.result()
        return [(placeholder, self._built[placeholder]) for placeholder in sorted(self._built)]

    def close(self) -> None:
        if self._others:
            self._others.shutdown(cancel_futures=True)

    def _build_next(self) -> None:
        try:
            placeholder, build = self._waiting.popleft()
        except IndexError:  # another thread was quicker
            return
        self._built[placeholder] = build()

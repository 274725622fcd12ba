"""The bound on a web process's memory.

Code that is about to allocate much calls `charge`, `charged` or `shared`, from the request's own thread and
outside any transaction, since these may wait. Outside a request, as in a worker, they count nothing.
"""

import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .errors import Refusal, TooLarge

Value = TypeVar("Value")
Waiting = Callable[[], AbstractContextManager[Callable[[], bool]]]
"""Entered for the length of a wait, which it may refuse. It gives a function that says whether to give up."""

FREE_BYTES = 1 << 20
"""A request is not counted until it needs more than this, so most never touch the budget."""
PATIENCE_SECONDS = 30
"""Waiting requests are refused when their queue has not moved for this long."""
_CHECK_SECONDS = 0.25


class Busy(Refusal):
    """The process has no room for the request now. The same request may work later."""

    def __init__(self, cause: str) -> None:
        super().__init__("too_busy", f"{cause} Try again shortly.")


def charge(size: int) -> None:
    """Adds so many bytes to this request's charge. It waits until they are free, or raises a Refusal."""
    if account := current_account.get():
        account.charge(int(size))


@contextmanager
def charged(size: int) -> Iterator[None]:
    """A charge that ends with the block."""
    charge(size)
    try:
        yield
    finally:
        if account := current_account.get():
            account.refund(int(size))


def shared(key: Hashable, size: int, make: Callable[[], Value], keep_seconds: float = 0) -> Value:
    """What `make` returns, which is made and charged once, however many requests use this key.

    It stays for `keep_seconds` after its last use, unless a request needs the room.
    """
    if not (account := current_account.get()):
        return make()
    entry = account.budget.share(account, key, int(size), keep_seconds)
    with entry.making:
        if entry.value is None:
            entry.value = make()
        return entry.value


@dataclass(eq=False)
class _Shared:
    size: int
    keep_seconds: float = 0
    value: Any = None
    used_at: float = 0
    making: threading.Lock = field(default_factory=threading.Lock)


class Account:
    """What one request holds: bytes of its own, and entries that it shares with others."""

    def __init__(self, budget: "Budget", waiting: Waiting = lambda: nullcontext(lambda: False)) -> None:
        self.budget = budget
        self.waiting = waiting
        self.own = 0
        self.entries: set[_Shared] = set()
        self.is_counted = False

    @property
    def total(self) -> int:
        return self.own + sum(entry.size for entry in self.entries)

    def charge(self, size: int) -> None:
        if self.is_counted or self.own + size > FREE_BYTES:
            self.budget.charge(self, size)
        else:
            self.own += size

    def refund(self, size: int) -> None:
        if self.is_counted:
            self.budget.refund(self, size)
        else:
            self.own -= size

    def keep_only(self, answer: bytes) -> None:
        """Once an answer is whole, the request holds nothing else."""
        self.close()
        if len(answer) > FREE_BYTES:
            self.budget.count_existing(self, answer)

    def close(self) -> None:
        if self.is_counted:
            self.budget.release(self)


current_account: ContextVar[Account | None] = ContextVar("current_account", default=None)


class Budget:
    """Grants memory in order of arrival, so that a large request never starves.

    A part is reserved for small requests, which may pass the queue. So may a large request that has begun,
    since the others are waiting for it to end.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.reserve = capacity // 16
        self.small = self.reserve // 4
        self.largest = capacity - self.reserve
        self._changed = threading.Condition()
        self._accounts: set[Account] = set()
        self._entries: dict[Hashable, _Shared] = {}
        self._queue: dict[Account, int] = {}  # the bytes that each waits for, in order of arrival
        self._moved_at = 0.0
        self._is_expiring = False

    @property
    def used(self) -> int:
        with self._changed:
            own = sum(account.own for account in self._accounts)
            return own + sum(entry.size for entry in self._entries.values())

    def charge(self, account: Account, size: int) -> None:
        with self._changed:
            self._admit(account, lambda: size)
            account.own += size

    def refund(self, account: Account, size: int) -> None:
        with self._changed:
            account.own -= size
            self._changed.notify_all()

    def share(self, account: Account, key: Hashable, size: int, keep_seconds: float) -> _Shared:
        with self._changed:
            self._admit(account, lambda: 0 if key in self._entries else size)
            entry = self._entries.setdefault(key, _Shared(size))
            entry.keep_seconds = max(entry.keep_seconds, keep_seconds)
            account.entries.add(entry)
            return entry

    def count_existing(self, account: Account, value: bytes) -> None:
        """Waiting would save nothing here. Requests that hold the same object are charged for it once."""
        with self._changed:
            known = next((entry for entry in self._entries.values() if entry.value is value), None)
            account.entries.add(
                known or self._entries.setdefault(id(value), _Shared(len(value), value=value))
            )
            self._count(account)

    def release(self, account: Account) -> None:
        with self._changed:
            for entry in account.entries:
                entry.used_at = time.monotonic()
            account.own, account.entries, account.is_counted = 0, set(), False
            self._accounts.remove(account)
            if self._expire() and not self._is_expiring:
                self._is_expiring = True
                threading.Thread(target=self._keep_expiring, daemon=True).start()
            self._changed.notify_all()

    def _count(self, account: Account) -> None:
        account.is_counted = True
        self._accounts.add(account)

    def _admit(self, account: Account, wanted: Callable[[], int]) -> None:
        """Returns when the account may have these bytes. It wants none if another makes its entry first."""
        if (total := account.total + wanted()) > self.largest:
            raise TooLarge(
                "memory_limit",
                f"This request needs about {total >> 20:,} MiB of memory, and one may have "
                f"{self.largest >> 20:,} MiB. Ask for less at once, or raise GAINTREE_WEB_MEMORY_BYTES.",
            )
        if not self._may_take(account, wanted()):
            self._wait(account, wanted)
        self._count(account)

    def _wait(self, account: Account, wanted: Callable[[], int]) -> None:
        arrived_at = time.monotonic()
        try:
            with account.waiting() as should_give_up:
                self._queue[account] = wanted()
                while not self._may_take(account, wanted()):
                    is_stuck = time.monotonic() > max(arrived_at, self._moved_at) + PATIENCE_SECONDS
                    if is_stuck or self._must_yield(account) or should_give_up():
                        raise Busy("Other large requests are using the server's memory.")
                    self._changed.wait(_CHECK_SECONDS)
                if account is next(iter(self._queue)):
                    self._moved_at = time.monotonic()
        finally:
            self._queue.pop(account, None)
            self._changed.notify_all()

    def _may_take(self, account: Account, size: int) -> bool:
        if not size:
            return True
        others = self._accounts - {account}
        small = {other for other in others if other.total <= self.small}
        if account.total + size <= self.small and _held_by({account, *small}) + size <= self.reserve:
            return self._make_room(size)
        has_begun, is_first = account.total > self.small, next(iter(self._queue), account) is account
        fits = _held_by({account, *others} - small) + size <= self.largest
        return (has_begun or is_first) and fits and self._make_room(size)

    def _must_yield(self, account: Account) -> bool:
        """If the first in the queue waits for what the queue itself holds, the last holder gives up."""
        first, *rest = self._queue
        holders = [other for other in rest if other.total > self.small]
        return holders[-1:] == [account] and _held_by([first, *holders]) + self._queue[first] > self.largest

    def _make_room(self, size: int) -> bool:
        """Drops the entries that have been idle longest, if that is enough."""
        if _held_by(self._accounts) + size > self.capacity:
            return False
        for key in self._idle():
            if self.used + size <= self.capacity:
                break
            del self._entries[key]
        return True

    def _idle(self) -> list[Hashable]:
        """The keys of the entries that no request holds, the longest idle first."""
        held = {entry for account in self._accounts for entry in account.entries}
        idle = [key for key, entry in self._entries.items() if entry not in held]
        return sorted(idle, key=lambda key: self._entries[key].used_at)

    def _expire(self) -> bool:
        """Drops the idle entries whose time is up, and says whether any is left."""
        for key in self._idle():
            entry = self._entries[key]
            if entry.value is None or time.monotonic() >= entry.used_at + entry.keep_seconds:
                del self._entries[key]
        return bool(self._idle())

    def _keep_expiring(self) -> None:
        """So that a process that gets no more requests frees its entries too."""
        while True:
            time.sleep(1)
            with self._changed:
                if not self._expire():
                    self._is_expiring = False
                    return


def _held_by(accounts: Collection[Account]) -> int:
    entries = {entry for account in accounts for entry in account.entries}
    return sum(account.own for account in accounts) + sum(entry.size for entry in entries)

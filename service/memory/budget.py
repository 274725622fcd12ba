"""Who gets memory, and who waits for it."""

import math
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import Refusal, TooLarge
from .ledger import Ledger, Usage

Waiting = Callable[[], AbstractContextManager[Callable[[], bool]]]
"""Entered for the length of a wait, which it may refuse. It gives a function that says whether to give up."""

FREE_BYTES = 1 << 20
"""A request is not counted until it needs more than this, so most never touch the budget."""
PATIENCE_SECONDS = 30
"""Waiting requests are refused when their queue has not moved for this long."""
_CHECK_SECONDS = 0.1
"""How soon a waiting request notices what another process has freed."""


class Busy(Refusal):
    """The process has no room for the request now. The same request may work later."""

    def __init__(self, cause: str) -> None:
        super().__init__("too_busy", f"{cause} Try again shortly.")


@dataclass(eq=False)
class _Shared:
    size: int
    keep_seconds: float = 0
    value: Any = None
    used_at: float = 0
    making: threading.Lock = field(default_factory=threading.Lock)


class _Wait(NamedTuple):
    since: float
    size: int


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


class Budget:
    """Grants memory in order of arrival, so that a large request never starves.

    A part is reserved for small requests, which may pass the queue. So may a large request that has begun,
    since the others are waiting for it to end.

    The `processes` that are forked after it is made share its capacity, and take turns as one queue. Each has
    its own part of the reserve.
    """

    def __init__(self, capacity: int, processes: int = 1) -> None:
        self.reserve = capacity // 16 // processes
        self.small = self.reserve // 4
        self.largest = capacity - self.reserve * processes
        self._ledger = Ledger()
        self._changed = threading.Condition()
        self._accounts: set[Account] = set()
        self._entries: dict[Hashable, _Shared] = {}
        self._queue: dict[Account, _Wait] = {}  # in order of arrival
        self._moved_at = 0.0
        self._is_expiring = False

    @property
    def used(self) -> int:
        with self._changed:
            own = sum(account.own for account in self._accounts)
            return own + sum(entry.size for entry in self._entries.values())

    def charge(self, account: Account, size: int) -> None:
        with self._changing():
            self._admit(account, lambda: size)
            account.own += size

    def refund(self, account: Account, size: int) -> None:
        with self._changing():
            account.own -= size
            self._changed.notify_all()

    def share(self, account: Account, key: Hashable, size: int, keep_seconds: float) -> _Shared:
        with self._changing():
            self._admit(account, lambda: 0 if key in self._entries else size)
            entry = self._entries.setdefault(key, _Shared(size))
            entry.keep_seconds = max(entry.keep_seconds, keep_seconds)
            account.entries.add(entry)
            return entry

    def count_existing(self, account: Account, value: bytes) -> None:
        """Waiting would save nothing here. Requests that hold the same object are charged for it once."""
        with self._changing():
            known = next((entry for entry in self._entries.values() if entry.value is value), None)
            account.entries.add(
                known or self._entries.setdefault(id(value), _Shared(len(value), value=value))
            )
            self._count(account)

    def release(self, account: Account) -> None:
        with self._changing():
            for entry in account.entries:
                entry.used_at = time.monotonic()
            account.own, account.entries, account.is_counted = 0, set(), False
            self._accounts.remove(account)
            if self._expire() and not self._is_expiring:
                self._is_expiring = True
                threading.Thread(target=self._keep_expiring, daemon=True).start()
            self._changed.notify_all()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._changed:
            try:
                yield
            finally:
                self._publish()

    def _publish(self, granted: int = 0) -> None:
        """Tells the other processes what this one uses, with bytes that no account holds yet."""
        self._ledger.write(self._usage(granted))

    def _usage(self, granted: int = 0) -> Usage:
        first = next(iter(self._queue.values()), _Wait(math.inf, 0))
        return Usage(
            claimed=self.used + granted - min(_held_by(self._small_accounts()), self.reserve),
            held_in_queue=_held_by(self._queue),
            waiting_since=first.since,
            wanted=first.size,
            moved_at=self._moved_at,
        )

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
        if not self._try_to_take(account, wanted()):
            self._wait(account, wanted)
        self._count(account)

    def _wait(self, account: Account, wanted: Callable[[], int]) -> None:
        try:
            with account.waiting() as should_give_up:
                self._queue[account] = _Wait(time.monotonic(), wanted())
                self._publish()
                while not self._try_to_take(account, wanted()):
                    if self._is_hopeless(account) or should_give_up():
                        raise Busy("Other large requests are using the server's memory.")
                    self._changed.wait(_CHECK_SECONDS)
                if account is next(iter(self._queue)):
                    self._moved_at = time.monotonic()
        finally:
            self._queue.pop(account, None)
            self._changed.notify_all()

    def _try_to_take(self, account: Account, size: int) -> bool:
        if not size:
            return True
        with self._ledger.locked():
            elsewhere = self._ledger.others()
            room = self.largest - sum(usage.claimed for usage in elsewhere)
            small = self._small_accounts() - {account}
            if account.total + size <= self.small and _held_by({account, *small}) + size <= self.reserve:
                may_take = True
            else:
                has_begun = account.total > self.small
                fits = _held_by({account, *self._accounts} - small) + size <= room
                may_take = fits and (has_begun or self._is_first(account, elsewhere))
            if not (may_take and self._make_room(size, room + self.reserve)):
                return False
            self._publish(granted=size)
            return True

    def _small_accounts(self) -> set[Account]:
        return {account for account in self._accounts if account.total <= self.small}

    def _is_first(self, account: Account, elsewhere: Collection[Usage]) -> bool:
        since = self._queue[account].since if account in self._queue else math.inf
        is_first_here = next(iter(self._queue), account) is account
        return is_first_here and all(since <= usage.waiting_since for usage in elsewhere)

    def _is_hopeless(self, account: Account) -> bool:
        """Whether the queue has stopped, or its first request waits for what this one, a later one, holds."""
        elsewhere = self._ledger.others()
        usages = [self._usage(), *elsewhere]
        moved_at = max(self._queue[account].since, *(usage.moved_at for usage in usages))
        if time.monotonic() > moved_at + PATIENCE_SECONDS:
            return True
        first = min(usages, key=lambda usage: usage.waiting_since)
        is_deadlock = sum(usage.held_in_queue for usage in usages) + first.wanted > self.largest
        holders = [other for other in self._queue if other.total > self.small]
        return is_deadlock and holders[-1:] == [account] and not self._is_first(account, elsewhere)

    def _make_room(self, size: int, capacity: float) -> bool:
        """Drops the entries that have been idle longest, if that is enough."""
        if _held_by(self._accounts) + size > capacity:
            return False
        for key in self._idle():
            if self.used + size <= capacity:
                break
            del self._entries[key]
        return True

    def _idle(self) -> list[Hashable]:
        """The keys of the entries that no request holds, the longest idle first."""
        held = {entry for account in self._accounts for entry in account.entries}
        idle = [key for key, entry in self._entries.items() if entry not in held]
        return sorted(idle, key=lambda key: self._entries[key].used_at)

    def _expire(self) -> bool:
        """Drops the idle entries whose time is up, or all if another process waits. True if any is left."""
        is_wanted = any(usage.wanted for usage in self._ledger.others())
        for key in self._idle():
            entry = self._entries[key]
            if is_wanted or entry.value is None or time.monotonic() >= entry.used_at + entry.keep_seconds:
                del self._entries[key]
        return bool(self._idle())

    def _keep_expiring(self) -> None:
        """So that a process that gets no more requests frees its entries too."""
        while True:
            time.sleep(1)
            with self._changing():
                if not self._expire():
                    self._is_expiring = False
                    return


def _held_by(accounts: Collection[Account]) -> int:
    entries = {entry for account in accounts for entry in account.entries}
    return sum(account.own for account in accounts) + sum(entry.size for entry in entries)

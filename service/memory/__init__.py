"""The bound on the web processes' memory.

Code that is about to allocate much calls `charge`, `charged` or `shared`, from the request's own thread and
outside any transaction, since these may wait. Outside a request, as in a worker, they count nothing.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ..errors import TooLarge
from .budget import Account, Budget, Busy

__all__ = ["Account", "Budget", "Busy", "TooLarge", "charge", "charged", "current_account", "shared"]

Value = TypeVar("Value")

current_account: ContextVar[Account | None] = ContextVar("current_account", default=None)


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

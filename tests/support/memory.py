"""Charging a budget without HTTP."""

from contextlib import closing, contextmanager

from gaintree.memory import Account, current_account


@contextmanager
def as_request(budget):
    with closing(Account(budget)) as account:
        token = current_account.set(account)
        try:
            yield account
        finally:
            current_account.reset(token)

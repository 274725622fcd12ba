"""What a request holds until the last byte of its answer is sent: memory, and a slot for a large answer."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, request

from ...memory import Account, Budget, current_account
from .concurrency import SHOULD_STOP_WAITING, Idling, Slots
from .context import slots

SMALL_BYTES = 64 << 10
"""A socket's buffer takes this much at once, however slow the client is."""

_SENDING = "gaintree.sending"
"""A key of the WSGI environment: the ExitStack of a large answer."""


def with_accounts(app: WSGIApplication, budget: Budget, slots: Slots) -> WSGIApplication:
    """Gives each request an account of its own with the budget."""

    @contextmanager
    def waiting(environ: WSGIEnvironment) -> Iterator[Callable[[], bool]]:
        with slots.required(Idling.FOR_MEMORY):
            yield environ.get(SHOULD_STOP_WAITING, lambda: False)

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        account = Account(budget, partial(waiting, environ))
        token = current_account.set(account)
        try:
            body = app(environ, start_response)
        except BaseException:
            environ.pop(_SENDING, ExitStack()).close()
            raise
        finally:
            current_account.reset(token)
            if _SENDING not in environ:
                account.close()
        if sending := environ.pop(_SENDING, None):
            sending.callback(account.close)
            return _send(body, sending)
        return body

    return serve


def _send(body: Iterable[bytes], sending: ExitStack) -> Iterator[bytes]:
    with sending:
        sending.callback(body.close)  # type: ignore[attr-defined]  # Werkzeug's bodies all have it
        yield from body


def is_large(response: Response) -> bool:
    """Whether a slow client could keep a thread waiting with it."""
    size = response.content_length
    is_small = not response.is_streamed if size is None else size <= SMALL_BYTES
    return not is_small and request.method != "HEAD" and response.status_code != 304


def hold_while_sending(response: Response, may_refuse: bool) -> None:
    """For a large answer. Raises Busy if too many are on their way and `may_refuse` allows it."""
    sending = ExitStack()
    sending.enter_context((slots.required if may_refuse else slots.if_free)(Idling.LARGE_ANSWER))
    request.environ[_SENDING] = sending
    if not response.is_streamed and (account := current_account.get()):
        account.keep_only(response.get_data())

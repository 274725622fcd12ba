"""gunicorn's threaded worker, with a few changes.

This is the only file that relies on gunicorn's internals, and the reason for the upper bound on its version.
"""

import logging
import re
import select
import signal
import socket
from contextlib import suppress
from typing import Any

import orjson
from gunicorn.http import message
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.util import close_graceful
from gunicorn.workers import gthread
from gunicorn.workers.gthread import ThreadWorker

from ..api import MEDIA_TYPE, SHOULD_STOP_WAITING, Rejection, as_document
from . import allocator

log = logging.getLogger(__name__)

_LINGER_MILLISECONDS = 20
_TOO_LONG = {
    LimitRequestLine: Rejection(414, "url_too_long", "The URL is over 32 KB. Ask for less at once."),
    LimitRequestHeaders: Rejection(431, "headers_too_large", "The headers are too long or too many."),
}
_MALFORMED = Rejection(
    400, "invalid_http", "This is not valid HTTP. Is the URL percent-encoded, and not https?"
)


class WebWorker(ThreadWorker):
    def init_process(self) -> None:
        allocator.keep_releasing_free_memory()
        # curl sends `?target=Класс` as typed, and gunicorn would refuse any query that is not ASCII.
        message.RFC9112_TARGET_INVALID = re.compile(r"[\x00-\x20\x7f]|^[^?]*[\x80-\xff]")
        message.MAX_REQUEST_LINE = self.cfg.limit_request_line  # or gunicorn would cap it at 8 KB
        gthread.DEFAULT_WORKER_DATA_TIMEOUT = 0.25  # a silent connection would hold a thread for five seconds
        super().init_process()

    def init_signals(self) -> None:
        """A terminal sends Ctrl-C to every process, and gunicorn would drop the requests in flight."""
        super().init_signals()
        signal.signal(signal.SIGINT, self.handle_exit)

    def load_wsgi(self) -> None:
        app = self.app.wsgi()

        def serve(environ: dict[str, Any], start_response: Any) -> Any:
            client = environ["gunicorn.socket"]
            environ[SHOULD_STOP_WAITING] = lambda: not self.alive or _has_hung_up(client)
            return app(environ, start_response)

        self.wsgi = serve

    def handle(self, conn: Any) -> Any:
        while (stays_open := super().handle(conn)) is True and self._asks_again(conn.sock):
            pass
        if not stays_open:
            # Wait here for the client to hang up. gunicorn would wait on the thread that serves them all.
            with suppress(OSError):
                close_graceful(conn.sock.dup())
                conn.sock.shutdown(socket.SHUT_RD)
        return stays_open

    def _asks_again(self, client: socket.socket) -> bool:
        """While threads are plentiful a busy client keeps its own, which spares two hand-overs a request."""
        if self.nr_conns > self.cfg.threads // 4:
            return False
        poll = select.poll()
        poll.register(client, select.POLLIN)
        return bool(poll.poll(_LINGER_MILLISECONDS))

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: Exception) -> None:
        """For what never reached the app. gunicorn would answer in HTML, and log the client's text."""
        if not isinstance(exc, ParseException):
            log.error("A connection failed", exc_info=exc)
            return
        problem = as_document(_TOO_LONG.get(type(exc), _MALFORMED))
        body = orjson.dumps(problem)
        head = [
            f"HTTP/1.1 {problem['status']} {problem['title']}",
            f"Content-Type: {MEDIA_TYPE}",
            f"Content-Length: {len(body)}",
            "Connection: close",
        ]
        with suppress(OSError):
            client.sendall("\r\n".join([*head, "", ""]).encode() + body)


def _has_hung_up(client: socket.socket) -> bool:
    try:
        return not client.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
    except OSError as error:
        return not isinstance(error, BlockingIOError)

"""gunicorn, set up in code."""

import logging
import resource
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from ..errors import Refusal
from ..settings import Settings

_STALL_SECONDS = 60
"""A client that neither sends nor reads for this long loses its connection, and gives back its thread."""


def bind(host: str, port: int, settings: Settings) -> socket.socket:
    """Takes the address without listening, so that a mistake shows before the kernels are compiled."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not settings.api_keys and not ip_address(address[0]).is_loopback:
            raise Refusal(
                "keys_required",
                f"Other machines can reach {host}, so it needs access keys. Set GAINTREE_API_KEYS.",
            )
        listener = socket.socket(family)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise Refusal("bad_address", f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):  # accepted sockets inherit these
        listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", _STALL_SECONDS, 0))
    return listener


class Server(BaseApplication):
    def __init__(self, app: Any, listener: socket.socket, settings: Settings) -> None:
        self.app = app
        self.listener = listener
        self.settings = settings
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.fileno()}",
            "worker_class": "gaintree.server.gunicorn_worker.WebWorker",
            "workers": self.settings.web_processes,
            "threads": self.settings.threads,
            "worker_connections": 4 * self.settings.threads,
            "timeout": 120,
            "graceful_timeout": 8,  # container engines allow ten seconds
            "keepalive": 75,  # a load balancer must close first, and most do at 60
            "limit_request_line": 32 << 10,  # for a comparison of 1,000 runs
            "control_socket_disable": True,
            "logger_class": _SharedLogger,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self.app

    def serve(self, on_fork: Callable[[], None]) -> None:
        self.cfg.set("post_fork", lambda _arbiter, _worker: on_fork())
        # Each connection is a file, and the usual allowance is 1,024.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, 2 * self.cfg.worker_connections), most))
        _GracefulArbiter(self).run()


class _GracefulArbiter(Arbiter):
    def handle_int(self) -> None:
        """Ctrl-C lets requests finish, as SIGTERM does."""
        self.handle_term()


class _SharedLogger(Logger):
    """Sends gunicorn's warnings to the service's own log."""

    def setup(self, cfg: Any) -> None:
        self.loglevel = logging.WARNING
        self.error_log.propagate = True

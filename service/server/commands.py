"""What the commands `serve` and `worker` do."""

import logging
import os
import pkgutil
import socket
import tempfile

from ..settings import Settings
from . import startup
from .http import Server, bind
from .supervisor import Supervisor
from .temporary import SHARED_MEMORY, metrics_folder

log = logging.getLogger(__name__)


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    if tempfile.gettempdir() == SHARED_MEMORY:
        log.warning(
            f"Uploads must fit in {SHARED_MEMORY}. Set TMPDIR to a folder on disk that can be written."
        )
    with bind(host, port, settings) as listener, metrics_folder() as metrics:
        startup.prepare(settings)
        # Prometheus's client reads this when it is imported, so the app is imported only now.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        app = pkgutil.resolve_name("gaintree.app:create_app")(settings)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        listener.listen(socket.SOMAXCONN)
        log.info(f"Serving at {url}", extra={"url": url, "workers": workers})
        Supervisor(settings, workers, Server(app, listener, settings)).run()


def work(settings: Settings, workers: int) -> None:
    startup.prepare(settings)
    log.info("Waiting for runs", extra={"workers": workers})
    Supervisor(settings, workers).run()

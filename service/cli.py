"""The `gaintree` command."""

import logging
import os
import pkgutil
import socket
import tempfile
import time
from contextlib import closing
from typing import Any

import click

from . import kernels, learn, table
from .errors import Refusal
from .jobs import migrate
from .logs import configure_logs
from .server.http import Server, bind
from .server.supervisor import Supervisor
from .settings import CORES, Settings
from .store.database import UNAVAILABLE, Database, describe_outage

log = logging.getLogger(__name__)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except UNAVAILABLE as error:
            cause = describe_outage(error)
            raise click.ClickException(f"Cannot use the database (GAINTREE_DATABASE_URL): {cause}") from None


@click.group(cls=_Commands)
@click.version_option(package_name="gaintree")
@click.pass_context
def main(context: click.Context) -> None:
    """Builds, stores and compares decision trees. Settings are GAINTREE_* environment variables."""
    context.obj = Settings.from_environment()
    configure_logs(context.obj.log_level)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Other than loopback, it needs keys.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--workers", default=CORES, type=click.IntRange(0), help="Job workers. [default: one a core]")
@click.pass_obj
def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    """Migrate the database, then serve the API and run jobs."""
    with bind(host, port, settings) as listener, tempfile.TemporaryDirectory(prefix="gaintree-") as shared:
        _prepare(settings)
        # Prometheus's client reads this when it is imported, so the app is imported only now.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        app = pkgutil.resolve_name("gaintree.app:create_app")(settings)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        listener.listen(socket.SOMAXCONN)
        log.info(f"Serving at {url}", extra={"url": url, "workers": workers})
        Supervisor(settings, workers, Server(app, listener, settings)).run()


@main.command()
@click.option("--workers", default=CORES, type=click.IntRange(1), help="Job workers. [default: one a core]")
@click.pass_obj
def worker(settings: Settings, workers: int) -> None:
    """Migrate the database, then run jobs without serving the API."""
    _prepare(settings)
    log.info("Waiting for runs", extra={"workers": workers})
    Supervisor(settings, workers).run()


@main.command("migrate")
@click.pass_obj
def migrate_only(settings: Settings) -> None:
    """Upgrade the database to this release."""
    _migrate(settings)
    log.info("The database is up to date")


def _migrate(settings: Settings) -> None:
    with closing(Database(settings.database_url)) as database:
        migrate(database)


def _prepare(settings: Settings) -> None:
    """Does the slow things once, before any process is forked, so that no request waits for them."""
    _migrate(settings)
    started = time.monotonic()
    if not kernels.is_compiled():
        log.warning("Compiling the kernels. This takes about a minute, on the first start only.")
    table.warm_up()
    learn.warm_up()
    log.info("Kernels are ready", extra={"seconds": round(time.monotonic() - started, 1)})

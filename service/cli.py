"""The `gaintree` command.

Each command imports the service only when it runs, because libraries read the environment as they load.
"""

import logging
from typing import TYPE_CHECKING, Any

import click

from .errors import Refusal
from .server.allocator import use_one_arena
from .server.temporary import choose_temporary_folder
from .threads import CORES, limit_thread_pools

if TYPE_CHECKING:
    from .settings import Settings

log = logging.getLogger(__name__)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="gaintree")
@click.pass_context
def main(context: click.Context) -> None:
    """Builds, stores and compares decision trees. Settings are GAINTREE_* environment variables."""
    use_one_arena()
    limit_thread_pools()
    choose_temporary_folder()
    from .logs import configure_logs
    from .settings import Settings

    context.obj = settings = Settings.from_environment()
    configure_logs(settings.log_level, settings.log_format)


@main.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Other than loopback, it needs keys.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--workers", default=CORES, type=click.IntRange(0), help="Job workers. [default: one a core]")
@click.pass_obj
def serve(settings: "Settings", host: str, port: int, workers: int) -> None:
    """Migrate the database, then serve the API and run jobs."""
    from .server import commands

    commands.serve(settings, host, port, workers)


@main.command()
@click.option("--workers", default=CORES, type=click.IntRange(1), help="Job workers. [default: one a core]")
@click.pass_obj
def worker(settings: "Settings", workers: int) -> None:
    """Migrate the database, then run jobs without serving the API."""
    from .server import commands

    commands.work(settings, workers)


@main.command()
@click.pass_obj
def migrate(settings: "Settings") -> None:
    """Upgrade the database to this release."""
    from .server import startup

    startup.migrate(settings)
    log.info("The database is up to date")


@main.command("compile")
def compile_kernels() -> None:
    """Compile the tree builder now, so that a start takes seconds."""
    from .server import startup

    startup.compile_kernels()

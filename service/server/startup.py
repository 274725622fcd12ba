"""What a command checks and prepares before it forks. Each step works, or says in one line what to change."""

import logging
import os
import time
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from .. import jobs, kernels, learn, table
from ..errors import Refusal
from ..settings import Settings
from ..store.engine.checks import check_requirements
from ..store.engine.database import UNAVAILABLE, Database, describe_outage
from ..store.engine.maintenance import run_maintenance

log = logging.getLogger(__name__)


def prepare(settings: Settings) -> None:
    """Does the slow things once, so that no request waits for them."""
    if settings.heartbeat_file and not os.access(Path(settings.heartbeat_file).parent, os.W_OK):
        message = (
            f"GAINTREE_HEARTBEAT_FILE must be in a folder that can be written: {settings.heartbeat_file}"
        )
        raise Refusal("bad_setting", message)
    migrate(settings)
    load_kernels()


def migrate(settings: Settings) -> None:
    with closing(Database(settings.database_url)) as database:
        try:
            check_requirements(database)
            jobs.migrate(database)
        except (DBAPIError, *UNAVAILABLE) as error:
            is_full = database.disk and database.disk.is_full()
            cause = "its disk is full. Free a few megabytes." if is_full else describe_outage(error)
            message = f"Cannot use the database (GAINTREE_DATABASE_URL): {cause}"
            raise Refusal("unfit_database", message) from None
        with suppress(*UNAVAILABLE):
            run_maintenance(database)  # on SQLite, this sets the disk's reserve aside


def load_kernels() -> None:
    started = time.monotonic()
    if not kernels.is_compiled():
        when = "on the first start only"
        if not kernels.make_cache():
            when = f"at every start, since {kernels.CACHE.parent} cannot be written. Set XDG_CACHE_HOME"
        log.warning(f"Compiling the kernels for this CPU. This takes about a minute, {when}.")
    table.warm_up()
    learn.warm_up()
    log.info("Kernels are ready", extra={"seconds": round(time.monotonic() - started, 1)})


def compile_kernels() -> None:
    """Like `load_kernels`, but it is an error if they cannot be kept."""
    if kernels.make_cache():
        load_kernels()
    if not kernels.is_compiled():
        message = f"Cannot keep compiled code in {kernels.CACHE.parent}. Set XDG_CACHE_HOME."
        raise Refusal("bad_setting", message)

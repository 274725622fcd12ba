"""The long fault test: 50 faults during 1,000 runs, on each database. It fails if any job comes to harm."""

import tempfile
import time

import click

from tests.support.faults import survive_on_postgres, survive_on_sqlite
from tests.support.postgres import Postgres

from ..harness import DATABASES, print_table
from . import large_jobs

RUNS_PER_FAULT = 20
COUNTS = {
    "kill_worker": "Worker kills",
    "kill_service": "Service kills",
    "kill_database": "Database kills",
    "read_only": "Read-only spells",
    "full_disk": "Full disks",
    "cancelled": "Cancelled runs",
    "interrupted": "Restarted runs",
}


def trial(kind: str, runs: int, seed: int) -> list[object]:
    started, faults = time.monotonic(), runs // RUNS_PER_FAULT
    if kind == "sqlite":
        with tempfile.TemporaryDirectory(prefix="gaintree-bench-") as folder:
            tally = survive_on_sqlite(folder, runs, faults, seed)
    else:
        with Postgres() as postgres:
            tally = survive_on_postgres(postgres, runs, faults, seed)
    return [kind, runs, *(tally[name] for name in COUNTS), time.monotonic() - started]


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(DATABASES))
@click.option("--runs", default=1_000, type=click.IntRange(RUNS_PER_FAULT))
@click.option("--seed", default=0)
@click.option("--large/--no-large", default=True, help="Also measure jobs of real size.")
def main(kinds: tuple[str, ...], runs: int, seed: int, large: bool) -> None:
    header = ["Database", "Right runs", *COUNTS.values(), "Seconds"]
    print_table(header, (trial(kind, runs, seed) for kind in kinds or DATABASES))
    if large:
        lines = (line for kind in kinds or DATABASES for line in large_jobs.measure(kind))
        print_table(["Database", "Case", "Measured", "At most"], lines)


if __name__ == "__main__":
    main()

"""The long fault test: 50 kills during 1,000 runs, on each database. It fails if any run comes to harm."""

import time

import click

from tests.support.faults import survive_faults
from tests.support.postgres import Postgres

from .harness import DATABASES, new_database, print_table

RUNS, FAULTS = 1_000, 50
COUNTS = ["kill_worker", "kill_service", "kill_database", "interrupted"]


def trial(kind: str, seed: int) -> list[object]:
    started = time.monotonic()
    if kind == "sqlite":
        with new_database(kind) as url:
            tally = survive_faults(url, None, RUNS, FAULTS, seed)
    else:
        with Postgres() as postgres:
            tally = survive_faults(postgres.new_database(), postgres, RUNS, FAULTS, seed)
    return [kind, RUNS, *(tally[name] for name in COUNTS), time.monotonic() - started]


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(DATABASES))
@click.option("--seed", default=0)
def main(kinds: tuple[str, ...], seed: int) -> None:
    header = ["Database", "Right runs", "Worker kills", "Service kills", "Database kills", "Restarted runs"]
    print_table([*header, "Seconds"], (trial(kind, seed) for kind in kinds or DATABASES))


if __name__ == "__main__":
    main()

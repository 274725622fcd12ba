"""The long fault test: 50 kills during 1,000 runs, on each database. It fails if any run comes to harm."""

import time

import click

from tests.support.faults import survive_faults
from tests.support.postgres import Postgres

from ..harness import DATABASES, new_database, print_table

RUNS_PER_FAULT = 20
COUNTS = ["kill_worker", "kill_service", "kill_database", "interrupted"]


def trial(kind: str, runs: int, seed: int) -> list[object]:
    started, faults = time.monotonic(), runs // RUNS_PER_FAULT
    if kind == "sqlite":
        with new_database(kind) as url:
            tally = survive_faults(url, None, runs, faults, seed)
    else:
        with Postgres() as postgres:
            tally = survive_faults(postgres.new_database(), postgres, runs, faults, seed)
    return [kind, runs, *(tally[name] for name in COUNTS), time.monotonic() - started]


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(DATABASES))
@click.option("--runs", default=1_000, type=click.IntRange(RUNS_PER_FAULT))
@click.option("--seed", default=0)
def main(kinds: tuple[str, ...], runs: int, seed: int) -> None:
    header = ["Database", "Right runs", "Worker kills", "Service kills", "Database kills", "Restarted runs"]
    print_table([*header, "Seconds"], (trial(kind, runs, seed) for kind in kinds or DATABASES))


if __name__ == "__main__":
    main()

"""The long fault test: 50 kills during 1,000 runs, on each database. It fails if any run comes to harm."""

import sys
import time
from collections.abc import Iterator

from tests.support.faults import survive_faults
from tests.support.postgres import Postgres

from .harness import DATABASES, new_database, print_table

RUNS, FAULTS = 1_000, 50
COUNTS = ["kill_worker", "kill_service", "kill_database", "interrupted"]


def trials(seed: int) -> Iterator[list[object]]:
    def trial(kind: str, url: str, postgres: Postgres | None) -> list[object]:
        started = time.monotonic()
        tally = survive_faults(url, postgres, RUNS, FAULTS, seed)
        return [kind, RUNS, *(tally[name] for name in COUNTS), time.monotonic() - started]

    with new_database("sqlite") as url:
        yield trial("sqlite", url, None)
    if "postgresql" in DATABASES:
        with Postgres() as postgres:
            yield trial("postgresql", postgres.new_database(), postgres)


if __name__ == "__main__":
    header = ["Database", "Right runs", "Worker kills", "Service kills", "Database kills", "Restarted runs"]
    print_table([*header, "Seconds"], trials(seed=int(sys.argv[1]) if sys.argv[1:] else 0))

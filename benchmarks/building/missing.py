"""How C4.5's time grows where most rows lack values, and so go down every branch."""

from ..harness import print_table, seconds, serving
from .builder import SEED
from .shapes import synthetic

CASES = [(20_000, 10, 0.5), (200_000, 10, 0.5), (50_000, 0, 0.6), (100_000, 0, 0.6)]
"""The rows, the numeric columns beside ten categorical ones, and the share of cells that is missing."""


def main() -> None:
    with serving() as service:

        def measure(rows: int, numeric: int, missing: float) -> list[object]:
            dataset = service.upload(synthetic(SEED, rows, numeric, 10, missing=missing).write_csv())
            return [rows, numeric, f"{missing:.0%}", seconds(lambda: service.build(dataset, validation=None))]

        print_table(["Rows", "Numeric columns", "Missing", "Run, s"], (measure(*case) for case in CASES))


if __name__ == "__main__":
    main()

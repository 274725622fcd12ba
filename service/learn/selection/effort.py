"""How much work `auto` spends on choosing. A large table can tell its candidates apart with less."""

from typing import NamedTuple

import numpy as np

from ..data.samples import Samples
from .inner_cv import ENOUGH_TESTS

MAX_ROWS = 100_000
"""A larger table chooses on a sample."""
MANY_ROWS, MANY_CELLS = 10_000, 1_000_000
"""A larger table chooses in two rounds: the kind on a sample, and then the size of that kind alone."""
ROWS_FOR_KIND, TESTS_FOR_KIND, TESTS_FOR_SIZE = 8_000, 2_000, 4_000
RARE = 0.05


class Effort(NamedTuple):
    enough_tests: int  # no further fold is built once so many rows have been tested
    most_rows: int  # that a fold trains on, and that it tests


def plan_rounds(samples: Samples, all_rows: int, columns: int, kinds: int) -> list[Effort]:
    """For the `samples` that stand for so many training rows."""
    rows, rarity = len(samples.packed), _rarity(samples)
    is_wide = rows * columns > MANY_CELLS and rows > TESTS_FOR_SIZE * rarity
    if rows <= MANY_ROWS * rarity and not is_wide:
        return [Effort(ENOUGH_TESTS, MAX_ROWS)]
    rows_for_kind = max(int(ROWS_FOR_KIND * rarity), min(all_rows // 16, MAX_ROWS // 4))
    for_size = Effort(int(TESTS_FOR_SIZE * rarity), MAX_ROWS)
    return [Effort(TESTS_FOR_KIND, rows_for_kind), for_size] if kinds > 1 else [for_size]


def fewest_cases(samples: Samples, all_rows: int) -> int:
    """For the final tree. Leaves too small for the sample to show are slow to grow, and hardly ever kept."""
    return int(2 * all_rows / MAX_ROWS / _rarity(samples)) if all_rows > MAX_ROWS else 0


def _rarity(samples: Samples) -> float:
    """The factor by which the rows outside the commonest class fall short of the share RARE, or 1."""
    others = len(samples.packed) - np.bincount(samples.labels).max()
    return max(RARE * len(samples.packed) / others, 1) if others else 1

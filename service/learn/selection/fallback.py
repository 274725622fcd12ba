"""The tables on which held-out rows can tell `auto` nothing. They get a textbook tree."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from ...table import Table, Task
from ..data.samples import Samples
from ..options import Configuration, Options, columns_in_use, with_defaults
from ..scoring.built_in import gain_ratio, variance

MIN_ROWS = 40
_PLAIN: dict[Task, tuple[str, dict[str, Any], str]] = {
    "classification": (gain_ratio.name, {}, "C4.5's tree"),
    # On so few rows, a branch for each category would win the root, and pruning would then leave one leaf.
    "regression": (
        variance.name,
        {"categorical_splits": "grouped"},
        "a variance tree with grouped categories",
    ),
}
"""The criterion, its own options and the name of its tree."""


def why_no_choice(table: Table, options: Options, samples: Samples) -> str | None:
    if len(samples.packed) < MIN_ROWS:
        return f"Fewer than {MIN_ROWS} rows are too few to choose by"
    if options.weight_column and table.classes and _is_table_of_counts(table, options, samples):
        return "A table of counts has no single cases to hold out"
    return None


def plain_configuration(table: Table, given: Mapping[str, Any]) -> tuple[Configuration, str]:
    """With the name of its tree. Its thresholds are training values, unless those are too long to read."""
    numeric = [each.values for each in columns_in_use(table, Options(**given)) if each.type == "numeric"]
    has_long_values = any(not np.array_equal(values.round(6), values) for values in numeric)
    criterion, own, name = _PLAIN[table.task]
    own = own | {"shrinkage": 1, "thresholds": "round" if has_long_values else "data_value"}
    return Configuration(criterion, Options(**with_defaults(own | dict(given), table.task))), name


def _is_table_of_counts(table: Table, options: Options, samples: Samples) -> bool:
    """Whether combinations of values recur, each with one row for each of its classes."""
    rows = samples.rows
    cases = pl.DataFrame([column.codes[rows] for column in columns_in_use(table, options)], orient="col")
    if cases.is_empty() or cases.n_unique() > 0.75 * len(rows):
        return False
    return cases.with_columns(label=samples.labels).n_unique() == len(rows)

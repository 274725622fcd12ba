"""What a run may ask of the builder. The defaults are C4.5's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Options:
    min_cases: float = 2
    max_depth: int | None = None
    max_leaves: int | None = None
    pruning: Literal["error_based", "cost_complexity", "none"] = "error_based"
    confidence: float = 0.25
    subtree_raising: bool = True
    complexity: float | None = None
    """The share of training errors that a leaf must save. None chooses it by cross-validation."""
    threshold_penalty: bool = True
    thresholds: Literal["data_value", "midpoint"] = "data_value"
    categorical_splits: Literal["multiway", "grouped"] = "multiway"
    missing_values: Literal["fractional", "best_side"] = "fractional"
    ignore: Sequence[str] = ()
    weight_column: str | None = None
    class_weights: Mapping[str, float] | Literal["balanced"] | None = None

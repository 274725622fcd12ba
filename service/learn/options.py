"""What a run may ask of the builder. The defaults are C4.5's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, get_args, get_type_hints

from ..errors import Refusal
from ..table import Column, Table, Task
from ..tree import cost_matrix


@dataclass(frozen=True)
class Options:
    min_cases: float = 2
    max_depth: int | None = None
    max_leaves: int | None = None
    pruning: Literal["error_based", "cost_complexity", "proper_score", "none"] = "error_based"
    confidence: float = 0.25
    subtree_raising: bool = True
    complexity: float | None = None
    """The share of the training rows, or of their variance, that a leaf must put right. None chooses it."""
    threshold_penalty: bool = True
    thresholds: Literal["data_value", "midpoint", "round"] = "data_value"
    categorical_splits: Literal["multiway", "grouped"] = "multiway"
    missing_values: Literal["fractional", "best_side"] = "fractional"
    ignore: Sequence[str] = ()
    weight_column: str | None = None
    weight_unit: float = 1
    """The weight that counts as one row."""
    class_weights: Mapping[str, float] | Literal["balanced"] | None = None
    shrinkage: float = 0
    """The rows' worth of evidence with which a node's estimate is drawn toward its ancestors'."""
    costs: Mapping[str, float | Mapping[str, float]] | None = None
    """By actual class: the cost of missing it, or of each class that may be predicted in its place."""
    smoothing: float = 0
    """The share by which a regression's targets are moved toward a boosted fit before the tree is grown."""


class Bounds(NamedTuple):
    least: float
    most: float
    allows_least: bool = True
    whole: bool = False


BOUNDS = {
    "min_cases": Bounds(0, 10**15, allows_least=False),
    "max_depth": Bounds(0, 2**31 - 1, whole=True),
    "max_leaves": Bounds(1, 2**31 - 1, whole=True),
    "confidence": Bounds(0, 0.5, allows_least=False),
    "complexity": Bounds(0, 1),
    "weight_unit": Bounds(0, 10**15, allows_least=False),
    "class_weights": Bounds(0, 10**15, allows_least=False),
    "shrinkage": Bounds(0, 10**15),
    "costs": Bounds(0, 10**15),
    "smoothing": Bounds(0, 1),
}
"""Of an option's number, or of each number in it."""
CHOICES = {
    option: get_args(get_type_hints(Options)[option])
    for option in ("pruning", "thresholds", "categorical_splits", "missing_values")
}
_TASK_OF = {
    "class_weights": "classification",
    "costs": "classification",
    "subtree_raising": "classification",
    "smoothing": "regression",
}
"""The options that only one task has."""


def with_defaults(options: Mapping[str, Any], task: Task) -> dict[str, Any]:
    """All the options of a named criterion. An unpruned regression tree is CART's, which has no penalty."""
    own = {"subtree_raising": False, "threshold_penalty": options.get("pruning") != "none"}
    return asdict(Options()) | (own if task == "regression" else {}) | dict(options)


class Configuration(NamedTuple):
    criterion: str
    options: Options


def columns_in_use(table: Table, options: Options) -> list[Column]:
    unused = {table.target, options.weight_column, *options.ignore}
    return [column for column in table.columns if column.name not in unused]


def check_options(
    options: Mapping[str, Any], columns: Mapping[str, str], target: str, classes: Collection[str]
) -> None:
    """Refuse options that do not fit a dataset, given the type of each of its columns."""
    task = "classification" if columns[target] == "categorical" else "regression"
    for option, value in options.items():
        _check_value(option, value)
        if value and _TASK_OF.get(option, task) != task:
            message = f"{option} is an option for {_TASK_OF[option]}, but the dataset's task is {task}."
            raise Refusal("wrong_task", f"{message} Leave it out.", option=option)
    weight, class_weights = options.get("weight_column"), options.get("class_weights")
    named = [("ignore", name) for name in options.get("ignore") or ()]
    if weight is not None:
        named.append(("weight_column", weight))
    for option, name in named:
        if name not in columns or name == target:
            problem = "is the target" if name == target else "is not a column of the dataset"
            message = f"{option} names {name!r}, which {problem}."
            raise Refusal("unknown_column", message, option=option, column=name)
    if weight is not None and columns[weight] != "numeric":
        message = f"weight_column must be numeric, but {weight!r} is {columns[weight]}."
        raise Refusal("invalid_weights", message, option="weight_column", column=weight)
    for label in class_weights if isinstance(class_weights, Mapping) else ():
        if label not in classes:
            message = f"class_weights names {label!r}, which is not a class of the dataset. {_list(classes)}"
            raise Refusal("invalid_weights", message, option="class_weights")
    for actual, cost in (options.get("costs") or {}).items():
        for label in (actual, *(cost if isinstance(cost, Mapping) else ())):
            if label not in classes:
                message = f"costs names {label!r}, which is not a class of the dataset. {_list(classes)}"
                raise Refusal("invalid_costs", message, option="costs")
    if options.get("costs") and len(classes) > 1 and not cost_matrix(options["costs"], list(classes)).any():
        raise Refusal("invalid_costs", "Every error costs 0. Give at least one a cost.", option="costs")
    if options.get("complexity") is not None and options.get("pruning") != "cost_complexity":
        message = 'complexity only applies with "pruning": "cost_complexity". Set that too, or leave it out.'
        raise Refusal("conflicting_options", message, option="complexity")


def _check_value(option: str, value: Any) -> None:
    if option in CHOICES and value not in CHOICES[option]:
        message = f"{option} must be one of {', '.join(CHOICES[option])}, not {value!r}."
        raise Refusal("invalid_value", message, option=option)
    if option not in BOUNDS or value is None or (option, value) == ("class_weights", "balanced"):
        return
    if option in ("class_weights", "costs") and isinstance(value, Mapping):
        for inner in value.values():
            _check_value(option, inner)
        return
    least, most, allows_least, whole = BOUNDS[option]
    is_number = isinstance(value, Integral if whole else Real)
    if not (is_number and least <= value <= most and (allows_least or value > least)):
        span = f"{'from' if allows_least else 'above'} {least:g} up to {most:g}"
        message = f"{option} takes a {'whole ' * whole}number {span}, not {value!r}."
        raise Refusal("invalid_value", message, option=option)


def _list(classes: Collection[str]) -> str:
    shown = [repr(name) for name in islice(classes, 10)]
    return f"Its classes are {', '.join(shown)}{' and more' if len(classes) > len(shown) else ''}."

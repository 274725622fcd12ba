"""The criteria on offer, built in or from installed packages, and how kernels call them.

Each is compiled on its own to a C function, so the builder is compiled once for all of them.
"""

import math
from functools import cache
from importlib.metadata import entry_points, version
from typing import Any, NamedTuple

import numba
import numpy as np

from ...errors import Refusal
from ...kernels import by_type, c_function, function_caller
from ...table import Task
from .built_in import BUILT_IN
from .criterion import Criterion, RegressionSplit, Split

AUTO = "auto"
PLUGIN_GROUP = "gaintree.criteria"
RAISED = -1.2345e308
"""The score of a plug-in that raised an exception, which cannot pass through compiled code."""

_TRIALS: dict[Task, Any] = {
    "classification": Split(np.array([[3.0, 1.0], [1.0, 3.0]]), 8.0, 1.0, 0.189, 0.0, 1.0, 2),
    "regression": RegressionSplit(np.array([[4.0, -4.0, 8.0], [4.0, 4.0, 8.0]]), 8.0, 2.0, 1.0, 0.0, 1.0),
}


@by_type
def call_criterion(address: Any, split: Any) -> Any:
    """In a kernel, `call_criterion(compiled(criterion).address, split)` gives the split's score."""
    call = function_caller(split)
    return lambda address, split: call(address, split)


def criteria(task: Task | None = None) -> dict[str, Criterion]:
    """Those of one task, or all."""
    found = _discover().criteria
    return {name: each for name, each in found.items() if each.task == task} if task else found


def broken_plugins() -> dict[str, str]:
    """Why each plug-in that is installed but not on offer was left out."""
    return _discover().broken


def built_with(name: str) -> dict[str, str]:
    """Gaintree's version, and that of the package which gives the criterion if it is a plug-in."""
    installed = _discover()
    return {"gaintree": installed.own_version, **installed.plugin_versions.get(name, {})}


def find_criterion(name: str, task: Task | None = None) -> Criterion:
    """Given the dataset's task, a criterion of the other one is refused."""
    found, advice = criteria().get(name), f"Choose from {', '.join(criteria(task))} and {AUTO}."
    if not found:
        raise Refusal(
            "unknown_criterion", f"There is no criterion named {name!r}. {advice}", option="criterion"
        )
    if task and found.task != task:
        message = f"{name} is a criterion for {found.task}, but the dataset's task is {task}. {advice}"
        raise Refusal("wrong_task", message, option="criterion")
    return found


@cache
def compiled(criterion: Criterion) -> Any:
    signature = numba.float64(numba.typeof(_TRIALS[criterion.task]))
    if criterion in BUILT_IN:
        return c_function(criterion.score, signature)
    # Plug-ins skip the disk cache, which would not notice an edit to their helpers.
    score = numba.njit(boundscheck=True, error_model="numpy")(criterion.score)

    def guarded(split: Any) -> float:
        try:
            return score(split)
        except Exception:
            return RAISED

    return numba.cfunc(signature, error_model="numpy")(guarded)


class _Installed(NamedTuple):
    criteria: dict[str, Criterion]
    broken: dict[str, str]
    own_version: str
    plugin_versions: dict[str, dict[str, str]]


@cache
def _discover() -> _Installed:
    """Versions are read with the code, since an upgrade later changes the files but not what is running."""
    versions = {}
    found, broken = {each.name: each for each in BUILT_IN}, {}
    for entry in sorted(entry_points(group=PLUGIN_GROUP), key=lambda entry: entry.name):
        try:
            plugin = entry.load()
            if not isinstance(plugin, Criterion):
                raise TypeError("the entry point is not a function decorated with gaintree.learn.criterion")
            if plugin.name in (*found, AUTO):
                raise ValueError(f"the name {plugin.name!r} is taken")
            if not math.isfinite(plugin.score(_TRIALS[plugin.task])):
                raise ValueError("it gave no number for a trial split")
            compiled(plugin)
            found[plugin.name] = plugin
            if entry.dist:
                versions[plugin.name] = {entry.dist.name: entry.dist.version}
        except (Exception, SystemExit) as error:
            broken[entry.name] = f"{type(error).__name__}: {str(error)[:500]}"
    return _Installed(found, broken, version("gaintree"), versions)

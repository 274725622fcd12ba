"""Runs as a comparison sees them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from ...errors import Refusal
from ...table import Task
from ...tree import cost_matrix
from .scores import FoldScores


@dataclass(frozen=True)
class DatasetSummary:
    """A dataset. Of each column it needs `name`, `type` and `distinct`."""

    id: str
    name: str | None
    target: str
    columns: Sequence[Mapping[str, Any]]

    @property
    def task(self) -> Task:
        is_numeric = any(each["name"] == self.target and each["type"] == "numeric" for each in self.columns)
        return "regression" if is_numeric else "classification"


@dataclass(frozen=True)
class ComparedRun:
    """A run that has ended. Without fold scores it is named, but not compared."""

    id: str
    dataset: DatasetSummary
    criterion: str
    options: Mapping[str, Any]
    validation: Mapping[str, Any] | None
    fold_scores: FoldScores | None
    status: str = "succeeded"
    error: str | None = None
    name: str | None = None
    tree_id: str | None = None
    built_with: Mapping[str, str] | None = None


class Labels:
    """Names each run by its criterion, and by those of its options and versions that tell it from others."""

    def __init__(self, by_dataset: Sequence[Sequence[ComparedRun]]) -> None:
        self.named = sorted(set().union(*map(differing_options, by_dataset)))
        # Another version of a plug-in is another method anywhere. The service's own version is named only
        # where nothing else parts two runs on one dataset, or no ranks could span an upgrade.
        everywhere = _differing_packages((run.criterion, run) for runs in by_dataset for run in runs)
        self.packages = {(criterion, name) for criterion, name in everywhere if name != "gaintree"}
        for runs in by_dataset:
            self.packages |= _differing_packages([(self.of(run), run) for run in runs])

    def options(self, run: ComparedRun) -> dict[str, Any]:
        return {name: run.options[name] for name in self.named if name in run.options}

    def of(self, run: ComparedRun) -> str:
        versions = (run.built_with or {}).items()
        shown = [f"{name} {version}" for name, version in versions if (run.criterion, name) in self.packages]
        shown += [f"{name}={_spell(value)}" for name, value in self.options(run).items()]
        return f"{run.criterion} ({', '.join(shown)})" if shown else run.criterion


def _differing_packages(keyed_runs: Iterable[tuple[str, ComparedRun]]) -> set[tuple[str, str]]:
    """Each criterion with each package of which runs with one key have different versions."""
    versions: dict[tuple[str, str, str], set[str]] = {}
    for key, run in keyed_runs:
        for package, version in (run.built_with or {}).items():
            versions.setdefault((key, run.criterion, package), set()).add(version)
    return {(criterion, package) for (_, criterion, package), found in versions.items() if len(found) > 1}


def differing_options(runs: Sequence[ComparedRun]) -> set[str]:
    """An option that `auto` was left to choose differs only from another `auto` that was given it."""
    values: dict[str, set[str]] = {}
    given: dict[str, list[set[str]]] = {}
    for run in runs:
        given.setdefault(run.criterion, []).append(set(run.options))
        for name, value in run.options.items():
            values.setdefault(name, set()).add(_spell(value))
    partly_given = (set.union(*names) - set.intersection(*names) for names in given.values())
    return {name for name, spellings in values.items() if len(spellings) > 1}.union(*partly_given)


def check_paired(runs: Sequence[ComparedRun], fold_scores: Sequence[FoldScores]) -> None:
    """Runs on one dataset must have been tested on the same rows, counted the same way."""
    first = runs[0]
    for run, scores in zip(runs, fold_scores, strict=True):
        both = f"Runs {first.id} and {run.id}"
        if scores.folds_fingerprint != fold_scores[0].folds_fingerprint or _test_id(run) != _test_id(first):
            raise Refusal(
                "folds_differ",
                f"{both} were tested on different folds: their validation is {_spell(first.validation)} and "
                f"{_spell(run.validation)}. Run them again with the same validation.",
                option="validation",
            )
        if run.options.get("weight_column") != first.options.get("weight_column"):
            raise Refusal(
                "weights_differ",
                f"{both} weigh their test rows differently, so their metrics measure different things. "
                "Compare runs with the same weight_column.",
                option="weight_column",
            )


def check_same_costs(runs: Sequence[ComparedRun], classes: Sequence[str]) -> None:
    """Costs that are written differently may still be the same."""

    def matrix(run: ComparedRun) -> np.ndarray:
        return cost_matrix(run.options.get("costs"), classes)

    first = runs[0]
    for run in runs:
        written_alike = run.options.get("costs") == first.options.get("costs")
        if not written_alike and not np.array_equal(matrix(run), matrix(first)):
            raise Refusal(
                "costs_differ",
                f"Runs {first.id} and {run.id} have different costs, so cost is not one measure. "
                "Compare them on another metric, or run them again with the same costs.",
                option="costs",
            )


def _test_id(run: ComparedRun) -> str | None:
    return (run.validation or {}).get("test_dataset_id")


def _spell(value: Any) -> str:
    """One spelling for equal values: 2.0 is 2, and the order of a list of columns says nothing."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    ordered = sorted(value) if isinstance(value, list | tuple) else value
    return orjson.dumps(ordered, option=orjson.OPT_SORT_KEYS).decode()

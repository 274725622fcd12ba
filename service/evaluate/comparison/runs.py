"""Runs as a comparison sees them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from ...errors import Refusal
from ...tree import cost_matrix
from .scores import FoldScores


@dataclass(frozen=True)
class DatasetSummary:
    """A dataset. Of each column it needs `name`, `type` and `distinct`."""

    id: str
    name: str | None
    target: str
    columns: Sequence[Mapping[str, Any]]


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

    def pick_options(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.options[name] for name in names if name in self.options}

    def label(self, names: Iterable[str]) -> str:
        """The criterion, and those of the named options that the run has."""
        shown = ", ".join(f"{name}={_spell(value)}" for name, value in self.pick_options(names).items())
        return f"{self.criterion} ({shown})" if shown else self.criterion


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

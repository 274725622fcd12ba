"""What a run may ask of its validation."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ...errors import Refusal
from ...table import match_names, respell

Fields = Mapping[str, Any]

MAX_FOLDS = 10_000
"""In all repeats together."""


@dataclass(frozen=True)
class Validation:
    """Stratified k-fold, unless `holdout`, `time_column` or `test_dataset_id` is given."""

    folds: int = 10
    repeats: int = 1
    seed: int = 0
    holdout: float | None = None
    """The share of rows to test on."""
    group_by: str | None = None
    """A column whose rows with one value stay on one side of every split."""
    time_column: str | None = None
    """A date or number by which every test row is later than its tree's training rows."""
    test_dataset_id: str | None = None

    def restrict(self, options: Fields) -> dict[str, Any]:
        """A run's options with the group or time column ignored: no new row has a known group or time."""
        ignored, column = options.get("ignore", ()), self.group_by or self.time_column
        if column is None or column in ignored:
            return dict(options)
        return {**options, "ignore": [*ignored, column]}


def check_validation(
    given: Fields, options: Fields, dataset: Fields, test_dataset: Fields | None = None
) -> dict[str, Any]:
    """The given settings with the defaults that apply to them, or a Refusal.

    It needs no rows. Of a dataset it reads `target`, `classes`, `fingerprint` and `columns`.
    """
    given = {name: value for name, value in given.items() if value is not None}
    validation = Validation(**given)
    if test_dataset is not None:
        _refuse_beside(given, "test_dataset_id", *(set(given) - {"test_dataset_id"}))
        _check_test_dataset(dataset, test_dataset, options)
        return given
    if "holdout" in given:
        _refuse_beside(given, "holdout", "folds")
    if validation.time_column is not None:
        _check_time_order(validation, dataset)
    if validation.group_by is not None:
        _check_group(validation.group_by, dataset)
    total = validation.repeats * (1 if validation.holdout else validation.folds)
    if total > MAX_FOLDS:
        message = f"That is {total:,} folds in all, and the limit is {MAX_FOLDS:,}. Lower folds or repeats."
        raise Refusal("too_many_folds", message, option="repeats")
    unused = "folds" if validation.holdout else "holdout"
    return {name: value for name, value in asdict(validation).items() if value is not None and name != unused}


def _refuse_beside(given: Fields, scheme: str, *others: str) -> None:
    if conflicting := given.keys() & others:
        name = min(conflicting)
        message = f"{name} has no meaning beside {scheme}. Leave out one of them."
        raise Refusal("conflicting_validation", message, option=name)


def _check_group(name: str, dataset: Fields) -> None:
    distinct = {column["name"]: column["distinct"] for column in dataset["columns"]}
    if name not in distinct:
        fault = "the dataset has no such column"
    elif name == dataset["target"]:
        fault = "it is the target"
    elif distinct[name] < 2:
        fault = "it has fewer than two values"
    else:
        return
    message = f"Folds cannot be grouped by {name!r}: {fault}. Name a column that tells the groups apart."
    raise Refusal("invalid_group", message, option="group_by", column=name)


def _check_time_order(validation: Validation, dataset: Fields) -> None:
    if validation.repeats > 1:
        message = "Folds in time order are the same in every repeat. Leave out repeats, or raise folds."
        raise Refusal("conflicting_validation", message, option="repeats")
    if validation.group_by is not None:
        message = (
            "Folds cannot both follow time and keep groups whole, since a group may span many times. Keep "
            "time_column if new rows will be later ones, or group_by if they will come from other groups."
        )
        raise Refusal("conflicting_validation", message, option="group_by")
    name = validation.time_column or ""
    column = next((column for column in dataset["columns"] if column["name"] == name), None)
    if column is None:
        fault = "the dataset has no such column. Name a column of dates or numbers"
    elif name == dataset["target"]:
        fault = "it is the target. Name a column of dates or numbers"
    elif column["distinct"] < 2:
        fault = "it has fewer than two different times. Name a column that tells earlier rows from later ones"
    elif column["type"] == "categorical":
        fault = "it was read as categories. Upload it as dates (see date_format) or as numbers"
    else:
        return
    message = f"Folds cannot be ordered by {name!r}: {fault}."
    raise Refusal("invalid_time_column", message, option="time_column", column=name)


def _check_test_dataset(dataset: Fields, test: Fields, options: Fields) -> None:
    def refuse(problem: str, **place: str) -> Refusal:
        message = f"The test dataset {problem}"
        return Refusal("invalid_test_dataset", message, option="test_dataset_id", **place)

    if test["fingerprint"] == dataset["fingerprint"]:
        raise refuse("holds the training rows themselves. Give other rows, or use folds.")
    offered = {column["name"]: column for column in test["columns"]}
    spelt = match_names([column["name"] for column in dataset["columns"]], offered)
    if spelt.get(dataset["target"]) != test["target"]:
        raise refuse(f"has the target {test['target']!r}. Upload it with target={dataset['target']}.")
    known, own = list(dataset["classes"]), list(test["classes"])
    if known and own and set(known).isdisjoint(respell(own, known)):
        raise refuse(
            f"has none of the training dataset's classes: it has {own[0]!r}, and they are like {known[0]!r}. "
            "Spell the classes alike in both.",
            column=dataset["target"],
        )
    if weights := offered.get(options.get("weight_column")):
        check_weights(weights, "test_dataset_id")
    for column in dataset["columns"]:
        name, kind = column["name"], column["type"]
        if name in options.get("ignore", ()):
            continue
        if name not in spelt:
            if name != options.get("weight_column"):
                raise refuse(f"lacks the column {name!r}. Add it, or list it under ignore.", column=name)
        elif _cannot_match(column, own_column := offered[spelt[name]]):
            raise refuse(
                f"has {name!r} as {own_column['type']}, and the training dataset has it as {kind}. "
                "Upload one of them again with categorical=, numeric= or missing=.",
                column=name,
            )


def _cannot_match(column: Fields, other: Fields) -> bool:
    """A column of another type is read from its text, but words are never numbers or dates."""
    if column["type"] == other["type"] or not (column["distinct"] and other["distinct"]):
        return False
    texts = [each["value"] for each in (*column.get("commonest", ()), *other.get("commonest", ()))]
    return not any(character.isdigit() for text in texts for character in text)


def check_weights(column: Fields, option: str) -> None:
    name = column["name"]
    if column["type"] != "numeric" or column["missing"] or column["min"] < 0 or column["max"] == 0:
        message = (
            f"The test dataset cannot be weighted by {name!r}. Every weight must be a number that is 0 or "
            "more, and some must be above 0."
        )
        raise Refusal("invalid_weights", message, column=name, option=option)

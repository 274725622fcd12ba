"""From the caller's keywords to the fields and parameters that the service takes."""

from collections.abc import Iterable, Mapping
from typing import Any

from .connection import Document

_VALIDATION = ("folds", "repeats", "seed", "holdout", "group_by", "time_column", "test_dataset_id")
_COLUMN_KEYWORDS = ("group_by", "time_column", "weight_column")
_OWN_FIELDS = ("name", "tags", "grid", "validation")


def plan(keywords: Mapping[str, Any]) -> Document:
    """The fields of a run or an experiment. Any other keyword is an option, which the service checks."""
    keywords = {
        name: column_name(name, value) if name in _COLUMN_KEYWORDS else value
        for name, value in keywords.items()
    }
    options = {name: value for name, value in keywords.items() if name not in (*_VALIDATION, *_OWN_FIELDS)}
    options = {**options.pop("options", {}), **options}
    if "ignore" in options:
        options["ignore"] = [str(name) for name in as_list(options["ignore"])]
    fields = {name: keywords[name] for name in _OWN_FIELDS if name in keywords}
    if validation := given(**{name: keywords.get(name) for name in _VALIDATION}):
        fields["validation"] = (fields.get("validation") or {}) | validation
    return fields | {"options": options}


def column_name(keyword: str, column: Any) -> str | None:
    """A frame may name its columns by numbers or tuples, which the service knows as text."""
    if column is None:
        return None
    if isinstance(column, Iterable) and not isinstance(column, str | tuple):
        raise TypeError(f"{keyword} takes the name of one column of the rows, not a {type(column).__name__}.")
    return str(column)


def given(**fields: Any) -> Document:
    """Those that are not None, so that the others take the service's defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def as_list(items: Any) -> list[Any]:
    """One name or tree may stand for a list of them."""
    if items is None:
        return []
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def tags_as_words(options: Mapping[str, Any]) -> dict[str, Any]:
    """A query string has no objects, so {"team": "risk"} goes as `team:risk`, which the same filter finds."""
    if isinstance(tags := options.get("tags"), Mapping):
        return {**options, "tags": [f"{key}:{value}" for key, value in tags.items()]}
    return dict(options)


def categorical_option(columns: Iterable[str], options: Mapping[str, Any]) -> list[str]:
    """The caller's `categorical`, and those of these `columns` that the caller gave no other type."""
    numeric = as_list(options.get("numeric"))
    if options.get("task") == "regression":
        numeric.append(options["target"])
    return [*as_list(options.get("categorical")), *(name for name in columns if name not in numeric)]


def reading_for(trees: Iterable[Document]) -> dict[str, Any]:
    """The options under which an upload is read as the training rows of these trees were."""
    first, *others = trees
    types = {attribute["name"]: attribute["type"] for attribute in first["attributes"]}
    tested = {
        node["split"]["attribute"] for tree in (first, *others) for node in tree["nodes"] if "split" in node
    }
    return {
        "target": first["target"],
        "task": first.get("task", "classification"),
        "categorical": sorted(name for name in tested if types.get(name) == "categorical"),
        **{name: first["reading"][name] for name in ("missing", "decimal", "date_format")},
    }

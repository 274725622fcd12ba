"""Refusals, notes and warnings name the API's options. On a page they name its fields instead."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

LABELS = {
    "target": "Column to predict",
    "categorical": "Read as: Categories",
    "numeric": "Read as: Numbers",
    "task": "Read as",
    "format": "File format",
    "encoding": "Encoding",
    "delimiter": "Separator",
    "decimal": "Decimal mark",
    "date_format": "Date format",
    "header": "Header row",
    "skip": "Lines to skip",
    "sheet": "Sheet",
    "missing": "Missing values",
    "fold_case": "Merge upper and lower case",
    "max_leaves": "Most leaves",
    "max_depth": "Most levels",
    "min_cases": "Fewest rows in a branch",
    "costs": "Costs",
    "ignore": "Columns to ignore",
    "pruning": "Pruning",
    "shrinkage": "Shrinkage",
    "categorical_splits": "Branches of a category",
    "missing_values": "Rows with a missing value",
    "weight_column": "Row weights",
    "class_weights": "Class weights",
    "folds": "Folds",
    "repeats": "Repeats",
    "seed": "Seed",
    "holdout": "Percent to hold out",
    "group_by": "Keep groups together",
    "time_column": "Order by",
    "test_dataset_id": "Test dataset",
    "dataset_id": "Dataset",
    "dataset_ids": "Datasets",
    "tree_ids": "Trees",
}
"""The label of the field for each option."""

PHRASES = {
    "list it in a run's options.ignore": "leave it out, or tick it under “Columns to ignore” when you build",
    "name the column in categorical=": "choose “Read as: Categories” for it",
    "drop= must leave": "You must keep",
    " Send it as the request's body, or as the multipart field named file.": "",
    '"criterion": "auto"': "the criterion “Automatic”",
    "auto left out": "The automatic choice left out",
    "Move it to another tree with PUT.": "Promote another tree instead.",
    "send null or an empty cell": "add the column with empty cells",
    "Send at least one below": "Add at least one below",
    "No endpoint has this path. /docs lists them.": "No page has this address. Check it for a typing error.",
}
"""Advice that only a program could follow. A test checks that the service still says each of these."""
_VALUES = {
    "true": "Yes",
    "false": "No",
    ".": "Point",
    ",": "Comma",
    "regression": "Numbers",
    "classification": "Categories",
}

_COST = re.compile(r'("[^"]*"):([0-9.]+)')
_NAMES = "|".join(sorted(LABELS, key=len, reverse=True))
_COMPOUND_NAMES = "|".join(name for name in LABELS if "_" in name)
_MENTION = re.compile(
    rf"""
    (?P<phrase>{"|".join(map(re.escape, PHRASES))})
    | "costs":\ (?P<costs>\{{.*\}})\ in\ options
    | "[^"]*" | (?<!\w)'[^']*'  # users' text, which stays as it is
    | (?P<send>\b[Ss]end\ (?:it\ with\ )?)? \b(?P<assigned>{_NAMES})=
      (?P<value>[\w%/-]+|(?<=decimal=)[.,](?=\ (?:or|and|to)\b|[.,]))?
    | \b(?:options|validation)\.(?P<nested>{_NAMES})\b
    | \b(?P<bare>{_COMPOUND_NAMES})\b
    | ^(?P<leading>{_NAMES})(?=[:.])
    """,
    re.VERBOSE,
)


class Advice(NamedTuple):
    text: str
    fields: list[str]
    """The names of the fields that it is about."""


def reword(problem: Mapping[str, Any]) -> Advice:
    """For a warning, a job's error or a problem document."""
    fields = [problem["option"]] if "option" in problem else []

    def in_page_words(match: re.Match[str]) -> str:
        if match["phrase"]:
            return PHRASES[match["phrase"]]
        if match["costs"]:
            fields.append("costs")
            return ", ".join(f"{cost} for {name}" for name, cost in _COST.findall(match["costs"]))
        option = match["assigned"] or match["nested"] or match["bare"] or match["leading"]
        if not option:
            return match[0]
        fields.append(option)
        label, value = LABELS[option], match["value"]
        verb = {"S": "Choose ", "s": "choose ", "": ""}[(match["send"] or "")[:1]]
        return f"{verb}“{label}: {_VALUES.get(value, value)}”" if value else f"{verb}“{label}”"

    text = _MENTION.sub(in_page_words, problem.get("detail") or problem["message"])
    return Advice(text, list(dict.fromkeys(fields)))

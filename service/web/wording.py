"""How figures and names are written on a page."""

import re
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from typing import Any

import orjson

from .. import export
from ..evaluate import METRICS, TASK_METRICS
from ..export import amount
from ..export.labels import one_line
from ..learn import AUTO, criteria, with_defaults
from ..prose import say_quantity
from .advice import LABELS

NOTHING = "–"
_DEFAULTS = [orjson.loads(orjson.dumps(with_defaults({}, task))) for task in ("classification", "regression")]
CHOICES = {
    "pruning": {
        "error_based": "By estimated errors",
        "cost_complexity": "By cost and complexity",
        "proper_score": "By a proper score",
        "none": "None",
    },
    "categorical_splits": {"multiway": "One for each value", "grouped": "Two groups"},
    "missing_values": {"fractional": "Shared among branches", "best_side": "Sent to the best branch"},
}
"""The words for each value of these options."""
_SPELLINGS = {
    "auto": "Automatic",
    "b_better": "B better",
    "entropy": "Entropy H",
    "informative_value": "Informative value V",
    "mdl": "MDL",
    "share": "Share p",
    "weighted_entropy": "p · H",
    "weighted_variance": "p · variance",
}


def fixed(value: Any, decimals: int) -> str:
    return f"{value:z,.{decimals}f}" if isinstance(value, int | float) else NOTHING


def percent(value: Any, decimals: int = 1) -> str:
    return f"{value:z.{decimals}%}" if isinstance(value, int | float) else NOTHING


def quantity(value: Any, deviation: float) -> str:
    """A value of a regression tree's target, with the digits that the tree's boxes show."""
    return say_quantity(float(export.quantity(value, deviation)), digits=15)


def figure(value: Any, metric: str) -> str:
    if METRICS[metric].is_share:
        return percent(value)
    return (
        say_quantity(value)
        if METRICS[metric].has_unit and isinstance(value, int | float)
        else fixed(value, 3)
    )


def cell(value: Any) -> str:
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def count(number: float, noun: str = "", plural: str = "") -> str:
    text = f"{number:,.2f}".rstrip("0").rstrip(".")
    return f"{text} {noun if number == 1 else plural or noun + 's'}" if noun else text


def words(identifier: str) -> str:
    text = METRICS[identifier].title if identifier in METRICS else identifier.replace("_", " ")
    return _SPELLINGS.get(identifier) or text[:1].upper() + text[1:]


def in_sentence(identifier: str) -> str:
    """Its words, with no capital unless they begin with a symbol or an abbreviation."""
    text = words(identifier)
    return text if text.partition(" ")[0].isupper() else text.lower()


def spell_out(text: str, kept: Iterable[str | None] = ()) -> str:
    """A summary with words in place of its criteria, metrics and options. Users' names are `kept`."""
    spellings = {name: words(name) for task in TASK_METRICS for name in (AUTO, *criteria(task))}
    spellings |= {metric: METRICS[metric].title for metric in METRICS if "_" in metric}
    spellings |= {option: title.lower() for option, title in LABELS.items() if "_" in option}
    spellings |= {name: name for name in kept if name}
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", lambda match: spellings[match[0]], text)


def label(text: str, longest: int) -> str:
    """On one line, and without the control characters that SVG may not hold.

    The middle is cut out, since long names often differ only in their ends.
    """
    text = one_line(text)
    end = longest // 3
    return text if len(text) <= longest else f"{text[: longest - end - 1]}…{text[-end:]}"


def listed(names: Sequence[str], most: int = 8) -> str:
    text = ", ".join(names[:most])
    return f"{text} and {len(names) - most:,} more" if len(names) > most else text


def name(resource: Mapping[str, Any]) -> str:
    """What has no name is called after its dataset, if it has one."""
    if resource["name"]:
        return resource["name"]
    if "tree_ids" in resource:
        return f"Evaluation on {label(resource['dataset_name'] or 'a dataset', 40)}"
    if resource.get("criterion") and resource.get("dataset_name"):
        criterion = "" if resource["criterion"] == AUTO else f", by {in_sentence(resource['criterion'])}"
        return f"Tree for {label(resource['dataset_name'], 40)}{criterion}"
    if "criteria" in resource:
        return f"Comparison of {count(len(resource['criteria']), 'criterion', 'criteria')}"
    return f"Unnamed {resource['id'][-6:]}"


def tally(counts: Sequence[float], classes: Sequence[str], most: int = 6) -> str:
    """The commonest classes with their weights, in class order."""
    held = [index for index in range(len(classes)) if counts[index]]
    shown = sorted(nlargest(most, held, key=counts.__getitem__))
    text = ", ".join(f"{label(classes[index], 24)}: {amount(counts[index])}" for index in shown)
    return text if held == shown else f"{text}, …"


def branch_test(branch: Mapping[str, Any]) -> str:
    """A branch as the API's documents write it."""
    if branch["op"] == "in":
        text = listed(branch["values"])
    else:
        text = f"{branch['op'].replace('<=', '≤')} {cell(branch['value'])}"
    return f"{text} or missing".removeprefix(" or ") if branch.get("missing") else text


def chosen_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not a default."""
    return {
        option: value
        for option, value in options.items()
        if value is not None and all(value != defaults.get(option) for defaults in _DEFAULTS)
    }


def changed_options(options: Mapping[str, Any]) -> str:
    def spell(value: Any) -> str:
        if isinstance(value, Mapping):
            return listed([f"{key} {spell(inner)}" for key, inner in value.items()], 3)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return listed(value, 3) if isinstance(value, list) else cell(value)

    def describe(option: str, value: Any) -> str:
        setting = CHOICES[option].get(value, value).lower() if option in CHOICES else spell(value)
        return f"{LABELS.get(option, words(option)).lower()}: {setting}"

    return "; ".join(describe(*each) for each in chosen_options(options).items())


def testing(validation: Mapping[str, Any] | None) -> str:
    """How a run was tested."""
    if not validation:
        return "no test"
    if "test_dataset_id" in validation:
        return "a test dataset"
    share, repeats = validation.get("holdout"), validation.get("repeats", 1)
    parts = [
        f"a hold-out of {share:.0%}" if share else f"{validation['folds']}-fold cross-validation",
        f"repeated {repeats} times" if repeats > 1 else "",
        f"in the order of {validation['time_column']}" if "time_column" in validation else "",
        f"grouped by {validation['group_by']}" if "group_by" in validation else "",
        f"with seed {validation['seed']}" if validation.get("seed") else "",
    ]
    return ", ".join(filter(None, parts))


FILTERS = {
    function.__name__: function
    for function in (
        *(amount, cell, count, figure, fixed, percent, quantity, tally),
        *(branch_test, changed_options, in_sentence, label, listed, name, spell_out, testing, words),
    )
}

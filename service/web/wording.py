"""How figures and names are written on a page."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from heapq import nlargest
from typing import Any

import orjson

from ..export import amount
from ..learn import Options

NOTHING = "–"
FIGURES = {
    "classification": ("conditional_entropy", "informative_value", "split_information"),
    "regression": ("conditional_variance", "explained_share", "split_information"),
}
BRANCH_FIGURES = {
    "classification": ("share", "entropy", "informative_value", "weighted_entropy"),
    "regression": ("share", "mean", "deviation", "weighted_variance"),
}
_DEFAULTS = orjson.loads(orjson.dumps(asdict(Options())))
_SPELLINGS = {"roc_auc": "ROC AUC", "macro_f1": "Macro F1", "mdl": "MDL", "b_better": "B better"}


def fixed(value: Any, decimals: int) -> str:
    return f"{value:z,.{decimals}f}" if isinstance(value, int | float) else NOTHING


def percent(value: Any, decimals: int = 1) -> str:
    return f"{value:z.{decimals}%}" if isinstance(value, int | float) else NOTHING


def count(number: float, noun: str = "", plural: str = "") -> str:
    text = f"{number:,.2f}".rstrip("0").rstrip(".")
    return f"{text} {noun if number == 1 else plural or noun + 's'}" if noun else text


def words(identifier: str) -> str:
    return _SPELLINGS.get(identifier) or identifier.replace("_", " ").capitalize()


def name(resource: Mapping[str, Any]) -> str:
    return resource["name"] or f"Unnamed {resource['id'][-6:]}"


def tally(counts: Sequence[float], classes: Sequence[str], most: int = 6) -> str:
    """The commonest classes with their weights, in class order."""
    if not classes:
        return ""
    held = [label for label, weight in enumerate(counts) if weight]
    shown = sorted(nlargest(most, held, key=counts.__getitem__))
    text = ", ".join(f"{classes[label]}: {amount(counts[label])}" for label in shown)
    return text if held == shown else f"{text}, …"


def branch_test(branch: Mapping[str, Any]) -> str:
    """A branch of a gain table."""
    if branch["op"] == "in":
        return ", ".join(branch["values"])
    return f"{branch['op'].replace('<=', '≤')} {str(branch['value']).removesuffix('.0')}"


def changed_options(options: Mapping[str, Any]) -> str:
    changed = {option: value for option, value in options.items() if value != _DEFAULTS.get(option)}
    return ", ".join(f"{option}={orjson.dumps(value).decode()}" for option, value in changed.items())


FILTERS = {
    function.__name__: function
    for function in (amount, branch_test, changed_options, count, fixed, name, percent, tally, words)
}

"""The sentences in which `auto` says why it chose a tree, and which other size is worth a try."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...prose import say_quantity
from ..options import Options

ONLY_ONE_LEAF = "The request allows only a single leaf."
_TITLES = {"log_loss": "log loss", "brier": "Brier score", "cost": "cost", "squared_error": "RMSE"}


def explain_choice(
    metric: str, winner: Mapping[str, Any], by_size: Sequence[Mapping[str, Any]], asked: Options
) -> str:
    if metric == "squared_error":  # its root is in the target's own unit
        winner, *by_size = ({**each, "score": max(each["score"], 0) ** 0.5} for each in (winner, *by_size))
    name, leaves, score = _TITLES[metric], winner["leaves"], winner["score"]
    if leaves == 1 and (asked.max_leaves == 1 or asked.max_depth == 0):
        return ONLY_ONE_LEAF
    if leaves == 1:
        return f"No split lowered the {name} on held-out rows by enough to be worth its leaves."
    reason = f"On held-out rows its {name} was {_say(score)}"
    if by_size[0]["leaves"] == 1:
        reason += f", against {_say(by_size[0]['score'])} for a single leaf"
    smaller = [size for size in by_size if 1 < size["leaves"] < leaves / 1.5 and size["score"] < 1.01 * score]
    larger = [size for size in by_size if size["leaves"] > 1.5 * leaves and size["score"] < 0.99 * score]
    if asked.max_leaves is None and (smaller or larger):
        other = smaller[0] if smaller else min(larger, key=lambda size: size["score"])
        return f"{reason}. With max_leaves {other['leaves']} it would be {_say(other['score'])}."
    return f"{reason}."


def _say(score: float) -> str:
    return say_quantity(score, digits=3)

"""The charts of one tree: its mistakes, its size, what it relies on, and how new rows have moved."""

from collections.abc import Mapping
from typing import Any

from ..wording import percent, words
from . import scale
from .kinds import Axis, Bar, Bars, Matrix, Plot, Series

Document = Mapping[str, Any]

MOST_BARS = 12
_MOST_CLASSES = 40


def confusion(metrics: Document | None, title: str = "Confusion matrix") -> Matrix | None:
    if not metrics or not metrics.get("confusion_matrix") or len(metrics["classes"]) > _MOST_CLASSES:
        return None
    note = "Held-out rows, shaded by their share of the actual class. The diagonal has the right answers."
    return Matrix(title, note, metrics["classes"], metrics["confusion_matrix"])


def score_by_size(head: Document) -> Plot | None:
    """Only `auto` measures this."""
    selection = head.get("selection") or {}
    points = [(size["leaves"], size["score"]) for size in selection.get("sizes", ())]
    if len(points) < 2 or any(abs(score) > 1e100 for _, score in points):  # an import may hold any number
        return None
    metric = selection.get("metric", "score")
    if metric == "squared_error":  # its root has the target's unit
        metric, points = "rmse", [(size, abs(score) ** 0.5) for size, score in points]
    leaves, up = head["summary"]["leaves"], scale.linear([score for _, score in points])
    own = Series("reference", [(leaves, up.ticks[0]), (leaves, up.ticks[-1])])
    return Plot(
        "Score at each size",
        "Lower is better. Where the line flattens, more leaves add nothing. The dashed line is this tree.",
        Axis("Leaves", scale.sizes(max(leaves, *(size for size, _ in points)))),
        Axis(words(metric), up),
        [own, Series("line", points), Series("dots", points)],
    )


def importance(head: Document) -> Bars | None:
    shares = {each["name"]: each["importance"] for each in head["attributes"] if each["importance"]}
    names = sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_BARS]
    if not names:
        return None
    impurity = "entropy" if head.get("classes") else "variance"
    return Bars(
        "What the tree relies on",
        f"Each column's share of all the {impurity} that the tree removes.",
        scale.linear([0, shares[names[0]]], is_share=True),
        [Bar(name, shares[name], percent(shares[name], 0)) for name in names],
    )


def drift(document: Document) -> list[Bars]:
    moved = [each for each in document["attributes"] if each["distance"] is not None][:MOST_BARS]
    charts = [
        Bars(
            "How far each column has moved",
            "0% is just as in training, and 100% has nothing in common with it. Orange columns have drifted.",
            scale.SHARES,
            [
                Bar(each["name"], each["distance"], percent(each["distance"], 0), colour=int(each["drifted"]))
                for each in moved
            ],
        )
    ]
    return charts if moved else []


def answers(predictions: Document) -> Bars:
    """A classification tree's answers in training and now, for the classes that moved most."""
    then, now = predictions["training"], predictions["current"]
    names = sorted(now, key=lambda name: -abs(now[name] - then[name]))[: MOST_BARS // 2]
    bars = [
        Bar(f"{period}: {name}", shares[name], percent(shares[name]), colour=colour)
        for name in names
        for colour, (period, shares) in enumerate([("In training", then), ("Now", now)])
    ]
    return Bars("The tree's answers", "The share of the rows that get each class.", scale.SHARES, bars)

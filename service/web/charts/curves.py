"""The curves of one or more trees on held-out rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..wording import count
from .kinds import Axis, Plot, Series
from .scale import SHARES, Scale, linear

Document = Mapping[str, Any]
Named = Sequence[tuple[str, Document]]
"""Each tree's name in the legend, which a lone tree does not need, with its curves."""


def draw(trees: Named) -> list[Plot]:
    if trees[0][1]["task"] == "regression":
        return [_actual_against_predicted(trees), *_residuals(trees)]
    return _of_class(trees)


def _series(trees: Named, curve: str, across: str, up: str, kind: Any = "line") -> list[Series]:
    def points(curves: Document) -> list[tuple[float, float]]:
        pairs = ((point[across], point[up]) for point in curves[curve])
        return [pair for pair in pairs if None not in pair]

    return [Series(kind, points(curves), name, colour) for colour, (name, curves) in enumerate(trees)]


def _of_class(trees: Named) -> list[Plot]:
    first = trees[0][1]
    name, share = f"“{first['class']}”", first["positives"] / (first["rows"] or 1)
    diagonal = Series("reference", [(0, 0), (1, 1)])
    lifts = _series(trees, "lift", "share", "lift")
    lift_scale = linear([0, 1, *(lift for each in lifts for _, lift in each.points)])
    return [
        Plot(
            f"ROC curve for {name}",
            "The nearer to the top left, the better the tree ranks rows. The dashed line is chance.",
            Axis("Share of the other rows flagged", SHARES),
            Axis("Share of the class found", SHARES),
            [diagonal, *_series(trees, "roc", "false_positive_rate", "true_positive_rate")],
        ),
        Plot(
            f"Precision and recall for {name}",
            "Finding more of the class costs more false alarms. The dashed line is chance.",
            Axis("Share of the class found", SHARES),
            Axis("Flagged rows that are right", SHARES),
            [
                Series("reference", [(0, share), (1, share)]),
                *_series(trees, "precision_recall", "recall", "precision"),
            ],
        ),
        Plot(
            f"Lift for {name}",
            "If you act on only the likeliest rows, the class is so many times commoner among them.",
            Axis("Share of all rows, likeliest first", SHARES),
            Axis("Lift", lift_scale),
            [Series("reference", [(0, 1), (1, 1)]), *lifts],
        ),
        Plot(
            f"Calibration for {name}",
            "On the dashed line, a probability of 30% comes true in 30% of the rows.",
            Axis("Predicted probability", SHARES),
            Axis("Share that came true", SHARES),
            [diagonal, *_series(trees, "calibration", "predicted", "observed", "dots")],
        ),
    ]


def _actual_against_predicted(trees: Named) -> Plot:
    dots = _series(trees, "actual_against_predicted", "predicted", "actual", "dots")
    spans = [
        Series("spans", ends, colour=colour)
        for colour, (_, curves) in enumerate(trees)
        for group in curves["actual_against_predicted"]
        if (ends := [(group["predicted"], end) for end in group["actual_range"]])
    ]
    scale = linear([value for each in dots + spans for point in each.points for value in point])
    low, high = scale.ticks[0], scale.ticks[-1]
    return Plot(
        "Actual against predicted",
        "A dot is the mean of rows with like predictions, and its line spans 90% of them. "
        "The dashed line is perfect.",
        Axis("Predicted", scale),
        Axis("Actual", scale),
        [Series("reference", [(low, low), (high, high)]), *spans, *dots],
    )


def _residuals(trees: Named) -> list[Plot]:
    """All have one scale of errors, or a worse tree could look the narrower."""
    ends = [each[end] for _, curves in trees for each in _inner_bins(curves) for end in ("low", "high")]
    return [_histogram(name, curves, linear([0, *ends])) for name, curves in trees]


def _inner_bins(curves: Document) -> list[Document]:
    """The first and last bin hold the far tails, which would flatten the rest."""
    bins = curves["residuals"]
    return bins[1:-1] if len(bins) > 10 else bins


def _histogram(name: str, curves: Document, errors: Scale) -> Plot:
    shown = _inner_bins(curves)
    beyond = sum(each["rows"] for each in curves["residuals"]) - sum(each["rows"] for each in shown)
    corners = [corner for each in shown for corner in [(each["low"], each["rows"]), (each["high"], 0)]]
    note = "To the right of 0 the tree predicted too little, and to the left too much."
    return Plot(
        f"Errors of {name}" if name else "Errors",
        f"{note} The farthest {count(round(beyond), 'row')} are not drawn." if beyond >= 2 else note,
        Axis("Actual minus predicted", errors),
        Axis("Rows", linear([4, *(rows for _, rows in corners)])),
        [Series("bars", corners)],
    )

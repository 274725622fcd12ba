"""The charts of a comparison or an evaluation."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...evaluate import METRICS
from ..wording import figure, words
from . import scale
from .kinds import Axis, Bar, Bars, Plot, Point, Ranks, Series

Document = Mapping[str, Any]

_MOST_RUNS = 20


def means(bars: Sequence[Bar], metric: str, baseline: float | None, note: str) -> Bars:
    """The best figures, each with its interval if it has one."""
    shown = sorted(bars, key=lambda bar: -METRICS[metric].sign * bar.value)[:_MOST_RUNS]
    values = [value for bar in shown for value in (bar.value, *(bar.interval or ()))]
    axis = _scale_of(values, metric)
    # A baseline far below would squeeze the figures together, so it is drawn only where it falls.
    reference = baseline if baseline is not None and 0 <= axis.at(baseline) <= 1 else None
    if baseline is not None:
        dashed = "" if reference is None else " (dashed)"
        note += f" One answer for every row gets {figure(baseline, metric)}{dashed}."
    title = f"{words(metric)}, {'higher' if METRICS[metric].sign > 0 else 'lower'} is better"
    return Bars(title, note, axis, shown, as_dots=True, reference=reference)


def _scale_of(values: Sequence[float], metric: str) -> scale.Scale:
    """It spans at least 2% of the highest value, so that a trifle does not look like a gap."""
    highest = max(values)
    return scale.linear([*values, highest - abs(highest) / 50], METRICS[metric].is_share)


def of_runs(runs: Sequence[Document], metric: str, baseline: float | None) -> list[Bars | Plot]:
    bars = [
        Bar(f"{number}. {run['label']}", run["mean"], figure(run["mean"], metric), run["interval"])
        for number, run in enumerate(runs, start=1)
    ]
    return [means(bars, metric, baseline, "On held-out rows, with 95% intervals."), _by_size(runs, metric)]


def _by_size(runs: Sequence[Document], metric: str) -> Plot:
    across = scale.linear([0, 4, *(run["leaves"] for run in runs)])
    up = _scale_of([run["mean"] for run in runs], metric)

    def would_hide(a: Point, b: Point) -> bool:
        return abs(across.at(a[0]) - across.at(b[0])) < 0.06 and abs(up.at(a[1]) - up.at(b[1])) < 0.06

    numbers: dict[Point, list[str]] = {}
    for number, run in enumerate(runs, start=1):
        point = run["leaves"], run["mean"]
        shared = next((other for other in numbers if would_hide(point, other)), point)
        numbers.setdefault(shared, []).append(str(number))
    return Plot(
        f"{words(metric)} against tree size",
        "The runs have their numbers in the table. Those that would hide each other share a dot.",
        Axis("Mean leaves", across),
        Axis(words(metric), up),
        [Series("dots", list(numbers), labels=[", ".join(each) for each in numbers.values()])],
    )


def critical_difference(ranks: Document) -> Ranks:
    return Ranks(
        "Critical-difference diagram",
        "Rank 1 is best, but a rank does not say by how much. "
        "A thick line joins methods that Nemenyi's test cannot tell apart.",
        [method["label"] for method in ranks["methods"]],
        [method["mean_rank"] for method in ranks["methods"]],
        ranks["critical_difference"],
    )

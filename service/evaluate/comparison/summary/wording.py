"""The phrases that summaries share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ....prose import join_words, say_quantity
from ...metrics import METRICS, TASK_METRICS
from ..recommendation import Row, Verdicts, is_smaller

MOST_SENTENCES = 3
MOST_NAMED = 3
LONGEST_LIST = 70
"""In characters. Labels with many options are too long to list."""
DOMINANT_SHARE = 2 / 3
"""A class with this share of the rows makes accuracy a blunt measure."""


def write_summary(sentences: Sequence[str], left_out: int = 0) -> str:
    """The sentences come in order of importance, and the last give way."""
    if not left_out:
        return " ".join(sentences[:MOST_SENTENCES])
    note = "One run has no result and is" if left_out == 1 else f"{left_out:,} runs have no result and are"
    return " ".join([*sentences[: MOST_SENTENCES - 1], f"{note} left out."])


def say_guessing(metric: str, has_costs: bool) -> str:
    """What the baseline does."""
    if metric in TASK_METRICS["regression"]:
        return "always guessing the mean"
    if METRICS[metric].of_probabilities:
        return "giving every row the classes' overall shares"
    return f"always guessing the {'cheapest' if has_costs else 'commonest'} class"


@dataclass(frozen=True)
class Phrases:
    metric: str
    rope: float | None
    """None if each dataset has its own."""
    guessing: str

    @property
    def sign(self) -> int:
        return METRICS[self.metric].sign

    def figure(self, value: float) -> str:
        if METRICS[self.metric].has_unit:
            return say_quantity(value)
        return f"{value:.1%}" if METRICS[self.metric].is_share else f"{value:z.3f}"

    def score(self, value: float) -> str:
        metric = METRICS[self.metric]
        figure = self.figure(value)
        article = "an" if metric.title.startswith(("a", "R²", "RMSE", "MAE")) else "a"
        return f"{figure} {metric.title}" if metric.is_share else f"{article} {metric.title} of {figure}"

    def margin(self) -> str:
        if self.rope is None:
            return " to within 1% of the baseline"
        margin = say_quantity(self.rope)
        if METRICS[self.metric].is_share:
            margin = "one point" if self.rope == 0.01 else f"{100 * self.rope:g} points"
        return f" to within {margin}" if self.rope else ""

    def caveats(self) -> list[str]:
        if self.metric != "coverage":
            return []
        return ["Intervals should hold 90% of the rows, and more coverage is no better, so choose by r2."]


@dataclass(frozen=True)
class Wording(Phrases):
    verdicts: Verdicts

    def tie(self, chosen: Row, tied: Sequence[Row], noun: str) -> str:
        same = f"It scores the same as {name_or_count(labels_of(tied), noun)}{self.margin()}"
        largest = max(tied, key=lambda row: row["leaves"])
        if is_smaller(chosen, largest):
            most = "up to " if len(tied) > 1 else ""
            return f"{same}, with smaller trees: {say_leaves(chosen)} against {most}{_size(largest)}."
        return f"{same}, with trees of about the same size." if same_size(chosen, tied) else f"{same}."


def labels_of(rows: Iterable[Row]) -> list[str]:
    return [row["label"] for row in rows]


def without(rows: Sequence[Row], unwanted: Sequence[Row], key: str) -> list[Row]:
    keys = {row[key] for row in unwanted}
    return [row for row in rows if row[key] not in keys]


def can_be_listed(labels: Sequence[str]) -> bool:
    return len(labels) == 1 or (len(labels) <= MOST_NAMED and sum(map(len, labels)) <= LONGEST_LIST)


def name_or_count(labels: Sequence[str], noun: str, many: str = "") -> str:
    if can_be_listed(labels):
        return join_words(labels)
    return f"{many} {len(labels):,} {noun}" if many else f"{len(labels):,} other {noun}"


def same_size(one: Row, others: Sequence[Row]) -> bool:
    return not any(is_smaller(one, other) or is_smaller(other, one) for other in others)


def say_leaves(row: Row) -> str:
    return "1 leaf" if _size(row) == "1" else f"{_size(row)} leaves"


def _size(row: Row) -> str:
    return f"{row['leaves']:.1f}".removesuffix(".0") if row["leaves"] < 20 else f"{row['leaves']:,.0f}"

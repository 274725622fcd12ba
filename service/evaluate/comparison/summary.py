"""A comparison in plain words. Where the scores do not decide, the smaller tree does."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..metrics import METRICS
from ..prose import join_words
from .runs import ComparedRun
from .statistics import DECIMALS, LEVEL

Row = Mapping[str, Any]
"""A run, a pair or a method, as the comparison document describes it."""

CLEARLY_SMALLER = 0.95
ALIKE_ON_TWO_BRANCHES = {"information_gain", "v_per_value", "gain_per_value"}


@dataclass(frozen=True)
class Summarizer:
    metric: str
    rope: float

    def on_dataset(
        self, compared: Sequence[ComparedRun], runs: Sequence[Row], pairs: Sequence[Row], best: Row
    ) -> tuple[Row, str]:
        """The run to recommend, and why."""
        losers = {loser for winner, loser in _wins(pairs) if winner == best["id"]}
        leaders = [run for run in runs if run["id"] not in losers]
        beaten = [run for run in runs if run["id"] in losers]
        chosen = min(leaders, key=lambda run: (run["leaves"], run is not best))
        label, same_trees = {run["id"]: run["label"] for run in runs}, _group_same_trees(compared)
        sentences = [
            f"{join_words(label[run.id] for run in group)} built the same trees, because {_why_same(group)}."
            for group in same_trees[:2]
        ]
        result = f"{self._score(best['mean'])} with {_leaves(best)}"
        if len(runs) == 1:
            sentences = [f"{best['label']} reaches {result}."]
        elif same_trees and len(same_trees[0]) == len(runs):
            sentences.append(f"So they are equivalent, at {result}.")
        else:
            verdicts = {pair["verdict"] for pair in pairs if not {pair["a"], pair["b"]} & losers}
            finding = self._finding(best, leaders, beaten, verdicts)
            sentences.insert(0, f"{finding}; {_sizes(chosen, leaders, beaten)}.")
        if round(METRICS[self.metric].sign * (chosen["mean"] - chosen["baseline"]), DECIMALS) <= 0:
            baseline = self._score(chosen["baseline"])
            sentences.append(f"{chosen['label']} does not beat the majority-class baseline, {baseline}.")
        return chosen, " ".join(sentences)

    def across_datasets(self, ranks: Row | None, runs: Sequence[Row], pairs: Sequence[Row]) -> str:
        datasets = len({run["dataset_id"] for run in runs})
        if ranks is None:
            return (
                f"These {datasets} datasets are summed up one by one: "
                "ranking needs two or more methods, all of them run on two or more datasets."
            )
        methods, critical = ranks["methods"], ranks["critical_difference"]
        first, p_value = methods[0], ranks["friedman"]["p_value"]
        behind = [m for m in methods if p_value < LEVEL and m["mean_rank"] - first["mean_rank"] > critical]
        leaders = methods[: len(methods) - len(behind)]
        over = f"Over {ranks['datasets']} datasets"
        if ranks["datasets"] < datasets:
            over = f"Over the {ranks['datasets']} of {datasets} datasets that have every method"
        if behind:
            finding = f"{first['label']} ranks first in {self._name}, clearly above {_labels(behind)}"
        else:
            finding = f"no method ranks clearly above another in {self._name}"
        finding += f" (Friedman's p = {p_value:.2g})"
        label = {run["id"]: run["label"] for run in runs}
        wins = Counter((label[winner], label[loser]) for winner, loser in _wins(pairs))
        # A method that fails on a dataset often builds a tiny tree there, so losers may not win by size.
        top = first["label"]
        keeping_up = [m for m in leaders if wins[top, m["label"]] <= wins[m["label"], top]]
        smallest = min(keeping_up, key=lambda method: method["leaves"])
        if smallest["leaves"] < CLEARLY_SMALLER * first["leaves"]:
            return f"{over}, {finding}; {_sizes(smallest, [smallest, first], [])}."
        return (
            f"{over}, {finding}. Prefer {first['label']}, at {_leaves(first)}: "
            "no method that keeps up with it builds clearly smaller trees."
        )

    def _finding(self, best: Row, leaders: Sequence[Row], beaten: Sequence[Row], verdicts: set[str]) -> str:
        if len(leaders) == 1:
            lead = self._margin(min(abs(best["mean"] - run["mean"]) for run in beaten))
            by = f"by at least {lead}" if len(beaten) > 1 else f"by {lead}"
            return f"{best['label']} is better than {_labels(beaten)} {by}, at {self._score(best['mean'])}"
        worse = f", and {_labels(beaten)} did worse" if beaten else ""
        if verdicts == {"equivalent"}:
            return f"{_labels(leaders)} are equal within {self._margin(self.rope)} of {self._name}{worse}"
        cause = "a single fold" if best["folds"] == 1 else "this data"
        return f"The result is undecided: {cause} cannot tell {_labels(leaders)} apart in {self._name}{worse}"

    @property
    def _name(self) -> str:
        return METRICS[self.metric].title

    def _score(self, value: float) -> str:
        return f"{value:.1%} {self._name}" if METRICS[self.metric].is_share else f"{self._name} {value:.3f}"

    def _margin(self, value: float) -> str:
        if not METRICS[self.metric].is_share:
            return f"{value:.2g}"
        points = f"{100 * value:.3g}" if value == self.rope else f"{100 * value:.1f}"
        return "one point" if points == "1" else f"{points} points"


def describe_caveats(differing: Sequence[str], left_out: Sequence[Row]) -> list[str]:
    caveats = [f"The runs' options differ in {', '.join(differing)}."] if differing else []
    if left_out:
        states = {"failed": "failed", "cancelled": "was cancelled", "succeeded": "has no such metric"}
        named = (
            f"{run['label']} on {run['dataset'] or run['dataset_id']} "
            f"(run {run['id']} {states[run['status']]})"
            for run in left_out
        )
        caveats.append(f"Left out: {join_words(named)}.")
    return caveats


def _wins(pairs: Iterable[Row]) -> Iterator[tuple[str, str]]:
    """The winner and the loser of each pair that has them."""
    for pair in pairs:
        if pair["verdict"] == "a_better":
            yield pair["a"], pair["b"]
        elif pair["verdict"] == "b_better":
            yield pair["b"], pair["a"]


def _labels(rows: Iterable[Row]) -> str:
    return join_words(row["label"] for row in rows)


def _sizes(chosen: Row, leaders: Sequence[Row], beaten: Sequence[Row]) -> str:
    """The chosen trees against the largest among those that score as well or, if none does, the next best."""
    rivals = [row for row in leaders if row is not chosen]
    if rivals:
        other = max(rivals, key=lambda row: row["leaves"])
    else:
        other = min(beaten, key=lambda row: abs(row["mean"] - chosen["mean"]))
    change = chosen["leaves"] / other["leaves"] - 1
    if abs(change) < 0.005:
        return f"their trees are the same size, {_leaves(chosen)}"
    direction = "smaller" if change < 0 else "larger"
    comparison = f"{min(-change, 0.99) if change < 0 else change:.0%} {direction} than {other['label']}'s"
    opening = f"prefer {chosen['label']}, whose" if rivals else "its"
    return f"{opening} trees are {comparison} ({_leaves(chosen)} against {_size(other)})"


def _leaves(row: Row) -> str:
    return "1 leaf" if _size(row) == "1" else f"{_size(row)} leaves"


def _size(row: Row) -> str:
    return f"{row['leaves']:,.1f}".removesuffix(".0") if row["leaves"] < 100 else f"{row['leaves']:,.0f}"


def _group_same_trees(compared: Sequence[ComparedRun]) -> list[list[ComparedRun]]:
    groups: dict[str, list[ComparedRun]] = {}
    for run in compared:
        if run.fold_scores:
            groups.setdefault(run.fold_scores.trees_fingerprint, []).append(run)
    return [group for group in groups.values() if len(group) > 1]


def _why_same(group: Sequence[ComparedRun]) -> str:
    first, criteria = group[0], {run.criterion for run in group}
    if len(criteria) == 1 and all(run.options == first.options for run in group):
        return "it was run again with the same settings"
    if first.fold_scores and first.fold_scores.leaves == 1:
        return "no split was worth keeping, so each is a single leaf"
    if len(criteria) == 1:
        return "the options that differ changed no split"
    if criteria <= ALIKE_ON_TWO_BRANCHES and all(map(_splits_in_two, group)):
        return "every split here is binary, so dividing by the number of branches changes no choice"
    return "they ranked the same split first at every node that was kept"


def _splits_in_two(run: ComparedRun) -> bool:
    unused = {run.dataset.target, *run.options.get("ignore", ())}
    return run.options.get("categorical_splits") == "grouped" or all(
        column["type"] != "categorical" or column["distinct"] <= 2 or column["name"] in unused
        for column in run.dataset.columns
    )

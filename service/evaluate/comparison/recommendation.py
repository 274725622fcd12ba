"""Which run, or which method, the evidence supports. It may be none.

On one dataset and across many the steps are the same: keep what beats the baseline, drop what is clearly
beaten, take the best score, and let size break a real tie.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .statistics import DECIMALS, LEVEL

Row = Mapping[str, Any]
"""A run, a pair or a method, as the comparison document describes it."""

CLEARLY_SMALLER = 0.95


class Win(NamedTuple):
    dataset_id: str
    margin: float


class Verdicts:
    """The pairs' verdicts between runs, by `id`, or between methods, by `label`."""

    def __init__(self, runs: Sequence[Row], pairs: Sequence[Row], key: str) -> None:
        self.key = key
        self._wins: dict[tuple[str, str], list[Win]] = defaultdict(list)
        self._tied: dict[frozenset[str], bool] = {}
        names = {run["id"]: run[key] for run in runs}
        for pair in pairs:
            a, b, verdict = names[pair["a"]], names[pair["b"]], pair["verdict"]
            both = frozenset((a, b))
            self._tied[both] = self._tied.get(both, True) and (verdict == "equivalent" or pair["same_trees"])
            if verdict in ("a_better", "b_better"):
                win = Win(pair["dataset_id"], abs(pair["difference"]))
                self._wins[(a, b) if verdict == "a_better" else (b, a)].append(win)

    def wins(self, winner: Row, loser: Row) -> Sequence[Win]:
        return self._wins.get((winner[self.key], loser[self.key]), ())

    def are_tied(self, one: Row, other: Row) -> bool:
        """Whether they are equivalent wherever they met. To be undecided is not to be tied."""
        return self._tied.get(frozenset((one[self.key], other[self.key])), False)

    def trade_off(self) -> tuple[str, str] | None:
        """Two that each clearly beat the other somewhere, if there are any."""
        return next(((one, other) for one, other in self._wins if (other, one) in self._wins), None)

    def beaten(self) -> set[str]:
        """Those that clearly lose to some rival on more datasets than they beat it, or by more in all."""
        beaten = set()
        for (winner, loser), losses in self._wins.items():
            wins = self._wins.get((loser, winner), ())
            lost, won = (sum(win.margin for win in side) for side in (losses, wins))
            if len(losses) > len(wins) or lost > won:
                beaten.add(loser)
        return beaten


def recommend_run(runs: Sequence[Row], verdicts: Verdicts, sign: int) -> Row | None:
    beaten = verdicts.beaten()
    return _choose([run for run in runs if run["beats_baseline"] and run["id"] not in beaten], verdicts, sign)


def recommend_method(ranks: Row, runs: Sequence[Row], verdicts: Verdicts, sign: int) -> Row | None:
    allowed = _useful_methods(runs, sign) - verdicts.beaten()
    mean_ranks = [method["mean_rank"] for method in ranks["methods"]]

    def is_outranked(method: Row) -> bool:
        far_ahead = bisect_left(mean_ranks, method["mean_rank"] - ranks["critical_difference"])
        return any(outranks(rival, method, ranks, verdicts) for rival in ranks["methods"][:far_ahead])

    candidates = [method for method in ranks["methods"] if method["label"] in allowed]
    return _choose([method for method in candidates if not is_outranked(method)], verdicts, sign)


def _useful_methods(runs: Sequence[Row], sign: int) -> set[str]:
    """The labels that beat the baseline on average, clearly on some datasets, and wherever another does."""
    learnable = {run["dataset_id"] for run in runs if run["beats_baseline"]}
    by_label = defaultdict(list)
    for run in runs:
        by_label[run["label"]].append(run)
    return {
        label
        for label, own in by_label.items()
        if np.mean([run["beats_baseline"] for run in own]) > LEVEL  # that share could be chance
        and sum(lead(run, sign) for run in own) > 0
        and all(lead(run, sign) > 0 for run in own if run["dataset_id"] in learnable)
    }


def lead(run: Row, sign: int) -> float:
    """Over the baseline."""
    return round(sign * (run["mean"] - run["baseline"]), DECIMALS)


def outranks(method: Row, other: Row, ranks: Row, verdicts: Verdicts) -> bool:
    """By Friedman's and Nemenyi's tests. Ranks may rest on slight margins, so a tie or a loss voids them."""
    return (
        ranks["friedman"]["p_value"] < LEVEL
        and other["mean_rank"] - method["mean_rank"] > ranks["critical_difference"]
        and not verdicts.wins(other, method)
        and not verdicts.are_tied(method, other)
    )


def is_smaller(one: Row, other: Row) -> bool:
    return one["leaves"] < CLEARLY_SMALLER * other["leaves"]


def best_of(rows: Sequence[Row], sign: int) -> Row:
    return max(rows, key=lambda row: (round(sign * row["mean"], DECIMALS), -row["leaves"]))


def _choose(candidates: Sequence[Row], verdicts: Verdicts, sign: int) -> Row | None:
    if not candidates:
        return None
    best = best_of(candidates, sign)
    smaller = [row for row in candidates if verdicts.are_tied(row, best) and is_smaller(row, best)]
    return min(smaller, key=lambda row: row["leaves"], default=best)

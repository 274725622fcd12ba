"""Paired tests between scores that were taken on the same rows."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..figures import json_figures
from .scores import FoldScores, Score
from .statistics import DECIMALS, LEVEL, MeanEstimate, benjamini_hochberg, holm


class PairedScores:
    """Estimates for runs on one dataset. With fewer than two parts, they have no spread."""

    def __init__(self, runs: Sequence[FoldScores]) -> None:
        self.shared = runs[0]
        self.trees = np.array([run.trees_fingerprint for run in runs])
        scores = [run.run for run in runs] + [run.baseline for run in runs]
        self.figures, self.baselines = np.split(np.array([score.figure for score in scores]), 2)
        self.parts, self.baseline_parts = np.split(_shared_parts(scores), 2)

    def each(self) -> MeanEstimate:
        return self._estimate(self.figures, self.parts)

    def over_baseline(self) -> MeanEstimate:
        return self._estimate(self.figures - self.baselines, self.parts - self.baseline_parts)

    def differences(self, a: np.ndarray, b: np.ndarray) -> MeanEstimate:
        """Of the runs at the positions `a`, minus those at `b`."""
        estimate = self._estimate(self.figures[a] - self.figures[b], self.parts[a] - self.parts[b])
        return estimate._replace(standard_error=estimate.standard_error * (self.trees[a] != self.trees[b]))

    def _estimate(self, figures: np.ndarray, parts: np.ndarray) -> MeanEstimate:
        shared = self.shared
        if shared.folds == 1:
            return MeanEstimate.of_rows(figures, parts, shared.row_effect, shared.overlap)
        _, error, df = MeanEstimate.of(parts, shared.overlap)
        # A few small folds can all show the same lead by luck.
        lucky = (error.round(DECIMALS) == 0) & (figures.round(DECIMALS) != 0)
        return MeanEstimate(figures, np.where(lucky, shared.row_effect, error), df)


def _shared_parts(scores: Sequence[Score]) -> np.ndarray:
    """(scores, parts). Where some run has no jackknife, the folds' own scores stand in for all."""
    jackknifed = [score.by_part for score in scores if score.by_part is not None]
    parts = np.array(jackknifed if len(jackknifed) == len(scores) else [score.by_fold for score in scores])
    defined = ~np.isnan(parts).any(axis=0)
    # A figure of one fold that is undefined without some group rests on that group alone.
    if defined.sum() < 2 or (len(scores[0].by_fold) == 1 and not defined.all()):
        return np.zeros((len(scores), 1))
    return parts[:, defined]


def beat_baseline(leads: MeanEstimate, sign: int) -> list[bool]:
    """Whether each lead is more than chance, by one-sided tests.

    Under Holm's adjustment, a large grid of good runs would hide that any of them is good.
    """
    if not leads.df:
        return [False] * len(leads.mean)
    one_sided = np.where(sign * leads.mean.round(DECIMALS) > 0, leads.p_value() / 2, 1)
    return (benjamini_hochberg(one_sided) < LEVEL).tolist()


def judge_pairs(estimate: MeanEstimate, family: int, sign: int, rope: float) -> Iterator[dict[str, Any]]:
    """`estimate` holds each pair's difference. `family` counts all pairs, for Holm's adjustment."""
    raw = estimate.p_value() if estimate.df else np.full_like(estimate.mean, np.nan)
    p_values, p_adjusted = json_figures(raw), json_figures(holm(raw, family))
    intervals, regions = estimate.interval().tolist(), estimate.rope_probabilities(rope).tolist()
    for pair, difference in enumerate(estimate.mean.tolist()):
        above, within, below = regions[pair]
        a_better, b_better = (above, below) if sign > 0 else (below, above)
        probabilities = {"a_better": a_better, "equivalent": within, "b_better": b_better}
        verdict = "undecided"
        if estimate.df and within >= 1 - LEVEL:
            verdict = "equivalent"
        elif estimate.df and p_adjusted[pair] < LEVEL:
            verdict = "a_better" if sign * difference > 0 else "b_better"
        yield {
            "difference": difference,
            "interval": intervals[pair] if estimate.df else None,
            "p_value": p_values[pair],
            "p_adjusted": p_adjusted[pair],
            "probabilities": probabilities if estimate.df else None,
            "verdict": verdict,
        }

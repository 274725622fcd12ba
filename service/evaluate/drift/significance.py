"""Tests of whether two sets of rows differ. Both sets are samples, so a small training set proves little.

With enough rows any difference is significant, so drift also asks that it be large enough to matter.
The functions that end in `_evidence` give a p-value, which is 1 for a difference that is too small.
"""

from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtr, xlogy

SMALLEST_EFFECT = 0.2
"""Cohen's small effect: for a share, from 50% to 60% or from 0 to 1%; for a mean, a fifth of a deviation."""
_TINY = np.finfo(float).tiny


def share_p_values(before: Any, before_total: Any, now: Any, now_total: Any) -> np.ndarray:
    """For counts out of their totals. The G-test with Yates's correction, which is close to Fisher's."""
    pooled = (before + now) / np.maximum(before_total + now_total, _TINY)
    excess = now - pooled * now_total
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    statistic = 0
    for total, sign in ((before_total, -1), (now_total, 1)):
        for expected, change in ((pooled * total, sign * excess), ((1 - pooled) * total, -sign * excess)):
            ratio = np.maximum(expected + change, _TINY) / np.maximum(expected, _TINY)
            statistic += 2 * xlogy(expected + change, ratio)
    return chdtrc(1, np.maximum(statistic, 0))


def share_evidence(before: Any, before_total: Any, now: Any, now_total: Any) -> np.ndarray:
    def angle(count: Any, total: Any) -> np.ndarray:
        return 2 * np.arcsin(np.sqrt(np.clip(count / np.maximum(total, _TINY), 0, 1)))

    matters = np.abs(angle(now, now_total) - angle(before, before_total)) >= SMALLEST_EFFECT
    return np.where(matters, share_p_values(before, before_total, now, now_total), 1)


def rise_evidence(before: float, before_total: float, now: float, now_total: float) -> float:
    has_risen = now * before_total > before * now_total
    return float(share_evidence(before, before_total, now, now_total)) if has_risen else 1


def mean_evidence(difference: float, deviation: float, before_rows: float, now_rows: float) -> float:
    if not deviation or abs(difference) < SMALLEST_EFFECT * deviation:
        return 1
    return float(2 * ndtr(-abs(difference) / deviation / np.sqrt(1 / before_rows + 1 / now_rows)))


def strongest(p_values: Any) -> float:
    """The least of some p-values, with Bonferroni's allowance for their number."""
    return float(min(np.min(p_values, initial=1) * max(np.size(p_values), 1), 1))


def ordered_evidence(before: np.ndarray, now: np.ndarray) -> float:
    """For counts in ordered bins: whether some range of them, their middle or their spread has changed."""
    if not before.sum() or not now.sum():
        return 1
    pooled = before + now
    if pooled.max() <= pooled.sum() / 2:
        return strongest([_range_evidence(before, now), *_rank_evidence(before, now)])
    # Where most rows have one value, such as 0, a new unit shows only in the others.
    others = np.arange(len(pooled)) != pooled.argmax()
    return strongest([_range_evidence(before, now), ordered_evidence(before[others], now[others])])


def _range_evidence(before: np.ndarray, now: np.ndarray) -> float:
    filled = before + now > 0
    starts, ends = np.triu_indices(int(filled.sum()) + 1, 1)
    earlier, later = (np.append(0, counts[filled].cumsum()) for counts in (before, now))
    within = earlier[ends] - earlier[starts], earlier[-1], later[ends] - later[starts], later[-1]
    return strongest(_picked_evidence(*within, picked=2))


def _picked_evidence(before: Any, before_total: float, now: Any, now_total: float, picked: int) -> np.ndarray:
    """For bins that were drawn around so many training rows. That those lie in them proves nothing."""
    surplus = np.clip(before - now / now_total * before_total, 0, picked)
    return share_evidence(before - surplus, before_total - surplus, now, now_total)


def _rank_evidence(before: np.ndarray, now: np.ndarray) -> list[float]:
    """Wilcoxon's test of location, and Mood's of spread."""
    pooled = before + now
    ranks = (pooled.cumsum() - pooled / 2) / pooled.sum() - 0.5
    evidence = []
    for scores in (ranks, ranks**2):
        difference = np.average(scores, weights=now) - np.average(scores, weights=before)
        variance = np.average((scores - np.average(scores, weights=pooled)) ** 2, weights=pooled)
        evidence.append(mean_evidence(difference, np.sqrt(variance).round(12), before.sum(), now.sum()))
    return evidence


def unordered_evidence(before: np.ndarray, now: np.ndarray, choices: int) -> float:
    """For counts of categories. They are the commonest of so many `choices`, and so may be high by luck."""
    each = _picked_evidence(before, before.sum(), now, now.sum(), picked=1)
    return float(min(each.min() * max(choices, len(each)), 1))

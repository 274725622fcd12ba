"""What `auto` measured on held-out rows, and how it weighs a score against a size."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..pruning.losses import nats_per_loss

NATS_PER_DOUBLING, MIN_NATS_PER_DOUBLING = 2.0, 0.0002
"""What twice the leaves must save: so many nats over all the rows, and at least so many a row."""
LARGE, SHARE_PER_LARGE_DOUBLING = 256, 0.015
"""Nobody reads more leaves than this, so past it twice the leaves must also save this share of the loss."""
ERROR_PER_DOUBLING = 0.0045
"""In regression, twice the leaves must lower the RMSE by this share of a single leaf's."""
LOSS_SHARE = 0.2
"""Cost moves in steps, as classes flip, so a choice by cost is steadied by this much of the proper score."""


class HeldOutScores(NamedTuple):
    """The arrays are (kinds, sizes). Each figure is at the strength of shrinkage with the least loss."""

    strength: np.ndarray  # its index
    loss: np.ndarray  # the proper score
    cost: np.ndarray
    leaves: np.ndarray
    folds: int
    rows: int

    @classmethod
    def of(cls, by_fold: Sequence[np.ndarray], tested: float, rows: int) -> "HeldOutScores":
        """Each fold has the `score_sizes` of each kind, and `tested` is the weight of all their test rows."""
        sums = np.sum(by_fold, axis=0).swapaxes(0, 1)  # (figures, kinds, strengths, sizes)
        strength = sums[0].argmin(axis=1)
        loss, cost, leaves = np.take_along_axis(sums, strength[None, :, None], axis=2)[:, :, 0]
        return cls(strength, loss / tested, cost / tested, leaves / len(by_fold), len(by_fold), rows)

    def merit(self, by_cost: bool, charge_size: bool, classes: int) -> np.ndarray:
        """Lower is better. Costs are scaled to match the proper score."""
        merit = self.loss
        if by_cost and self.cost.any():
            scaled_cost = self.cost * self.loss.max() / self.cost.max()
            merit = LOSS_SHARE * self.loss + (1 - LOSS_SHARE) * scaled_cost
        if not charge_size:
            return merit
        if not classes:
            return np.sqrt(merit.clip(0) / (merit.max() or 1)) + ERROR_PER_DOUBLING * np.log2(self.leaves)
        merit = merit * (1 + SHARE_PER_LARGE_DOUBLING * np.log2(np.maximum(self.leaves / LARGE, 1)))
        price = max(NATS_PER_DOUBLING / self.rows, MIN_NATS_PER_DOUBLING)
        return merit * nats_per_loss(classes) + price * np.log2(self.leaves)

    def by_size(self, figures: np.ndarray, sizes: np.ndarray | None) -> list[dict[str, Any]]:
        """The best figure of any kind at each size, up to the size past which no tree grew."""
        if sizes is None:
            pairs = sorted(zip(self.leaves[:, 0].round().tolist(), figures[:, 0].tolist(), strict=True))
            best = {int(leaves): score for leaves, score in reversed(pairs)}
            return [{"leaves": leaves, "score": best[leaves]} for leaves in sorted(best)]
        grown = 1 + int(self.leaves.sum(axis=0).argmax())
        pairs = list(zip(sizes[:grown].tolist(), figures.min(axis=0)[:grown].tolist(), strict=True))
        return [{"leaves": leaves, "score": score} for leaves, score in pairs]

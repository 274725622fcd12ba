"""The held-out score of one grown tree at every size and every strength of shrinkage."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...table import Table
from ...threads import thread_map
from ...tree import Tree
from ..data.samples import Samples, sample_of
from ..options import Configuration
from ..pruning.losses import loss_of
from ..pruning.proper_score import leaves_after, order_splits
from .choice import HeldOutScores
from .effort import Effort
from .inner_cv import Fit, inner_cv


def cross_validate_sizes(
    table: Table,
    samples: Samples,
    kinds: Sequence[Configuration],
    strengths: Sequence[float],
    sizes: np.ndarray | None,
    fit: Fit,
    threads: int,
    effort: Effort,
) -> HeldOutScores:
    """One grown tree of each kind serves every strength and size."""
    unpruned: dict[str, Any] = {} if sizes is None else {"pruning": "none", "max_leaves": None}

    def score_fold(train: np.ndarray, test: Samples, threads: int) -> tuple[np.ndarray, float]:
        train, test = train[sample_of(len(train), effort.most_rows)], test.subsample(effort.most_rows)

        def score(kind: Configuration) -> np.ndarray:
            grown = Configuration(kind.criterion, replace(kind.options, shrinkage=0, **unpruned))
            each = max(threads // len(kinds), 1)
            return score_sizes(fit(grown, train, each), table, test, strengths, sizes, each)

        return np.array(list(thread_map(score, kinds, min(threads, len(kinds))))), test.weighted().sum()

    folds = inner_cv(table, samples, score_fold, threads, effort.enough_tests)
    by_fold, tested = zip(*folds, strict=True)
    return HeldOutScores.of(by_fold, sum(tested), len(samples.packed))


def score_sizes(
    tree: Tree,
    table: Table,
    test: Samples,
    strengths: Sequence[float],
    sizes: np.ndarray | None,
    threads: int = 1,
) -> np.ndarray:
    """(3, strengths, sizes): the proper score and the cost, both summed over the test rows, and the leaves.

    A tree's loss is that of its root as a leaf plus the change that each of its splits makes, so adding up
    those changes in the order of pruning scores every size. Without `sizes`, the tree is scored whole.
    """
    loss = loss_of(tree, test.class_weights)
    (ending, passing), penalties = loss.held_out(table, test), loss.penalties()

    def score(strength: float) -> list[np.ndarray]:
        both = loss.rates(strength)
        if sizes is None:
            order = np.flatnonzero(np.diff(tree.nodes.first_child))
        else:
            order = order_splits(loss, both[0], penalties)
        leaves = leaves_after(tree, order)
        kept = [len(order)] if sizes is None else np.searchsorted(leaves, sizes, side="right") - 1
        totals = [_running_loss(tree, each, ending, passing, order)[kept] for each in both]
        return [*totals, leaves[kept]]

    return np.array(list(thread_map(score, strengths, threads))).swapaxes(0, 1)


def _running_loss(
    tree: Tree, rates: np.ndarray, ending: np.ndarray, passing: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """The loss after 0, 1, 2 and more of the splits of `order`."""
    as_leaf, as_split = (np.einsum("ij,ij->i", rows, rates) for rows in (passing, ending))
    as_split += np.bincount(tree.parents[1:], as_leaf[1:], len(tree))
    return np.append(as_leaf[0], (as_split - as_leaf)[order]).cumsum()

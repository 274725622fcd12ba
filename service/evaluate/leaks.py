"""Whether one column gives the target away, as one that was filled in after the outcome would.

A strong predictor looks the same from inside the tree. What sets a leak apart is that the other columns
know far less.
"""

import numpy as np

from ..learn import Learner
from ..table import Table
from ..tree import LEAF, Tree
from .classification.scoring import classify

_MIN_ROWS, _MIN_ROWS_A_LEAF = 20, 5
"""With fewer, a column can part the classes by chance, or by naming the rows."""
_NEARLY_ALL, _MOST = 0.98, 0.75
"""Shares of the target's entropy, or of its variance."""
_SAMPLE_ROWS = 4_000
_MIN_CERTAIN_ROWS = 50


def find_leak(tree: Tree, table: Table) -> str | None:
    """A sentence with the evidence, if the column at the root is probably a leak."""
    root = tree.attribute(0)
    if root is None:
        return None
    alone = tree.keeping(tree.nodes.attribute == tree.nodes.attribute[0])
    if table.rows < max(_MIN_ROWS, _MIN_ROWS_A_LEAF * alone.leaves):
        return None
    share = alone.impurity_removed.sum() / alone.impurities[0]
    if tree.task == "classification":
        return _class_leak(tree, alone, table, share)
    if share < _NEARLY_ALL:
        return None
    return f"{root.name!r} alone explains {share:.1%} of the variance of {tree.target!r}."


def _class_leak(tree: Tree, alone: Tree, table: Table, share: float) -> str | None:
    """`alone` has only the splits on the root's column, which remove this `share` of the entropy."""
    (root,) = alone.inputs
    if share >= _NEARLY_ALL or (share >= _MOST and _others_know_far_less(alone, table)):
        return f"{root.name!r} alone gives the class of {1 - _error_rate(alone):.1%} of the rows."
    if len(tree.classes) == 2:
        rare = int(tree.nodes.counts[0].argmin())
        if share := _share_given_away(tree, alone, rare, table.rows):
            return f"{root.name!r} alone marks {share:.0%} of the {tree.classes[rare]!r} rows with certainty."
    return None


def _leaf_counts(tree: Tree) -> np.ndarray:
    return tree.nodes.counts[tree.nodes.attribute == LEAF]


def _error_rate(tree: Tree) -> float:
    return 1 - _leaf_counts(tree).max(axis=1).sum() / tree.weights[0]


def _others_know_far_less(alone: Tree, table: Table) -> bool:
    """Tests a quick tree of the other columns on a sample."""
    sample = np.random.default_rng(0).permutation(table.rows)[:_SAMPLE_ROWS]
    train, test = np.sort(sample[::2]), sample[1::2]
    others = [attribute.name for attribute in alone.attributes if attribute not in alone.inputs]
    rest = Table([table.by_name[name] for name in (*others, table.target)], table.target)
    tree = Learner(rest, "gain_ratio", {}).fit(train)
    without = np.mean(classify(tree, table.cells(tree.inputs, test)) != table.labels[test])
    own, guessing = _error_rate(alone), _error_rate(alone.trimmed(0))
    return bool(without > 4 * own and without - own > guessing / 4)


def _share_given_away(tree: Tree, alone: Tree, rare: int, rows: int) -> float:
    """A leak can be one-sided: only those who left have a leaving date, though not all of them do.

    The column then marks most of the rare class without fail, while the tree finds few of the rest. Gives
    the share that it marks, or 0.
    """
    counts, weight = _leaf_counts(alone), tree.nodes.counts[0, rare]
    certain = counts[counts[:, rare] >= 0.995 * counts.sum(axis=1), rare].sum()
    if certain < weight / 2 or certain / tree.weights[0] * rows < _MIN_CERTAIN_ROWS:
        return 0
    counts = _leaf_counts(tree)
    missed = counts[counts.argmax(axis=1) != rare, rare].sum()
    return certain / weight if missed > (weight - certain) / 2 else 0

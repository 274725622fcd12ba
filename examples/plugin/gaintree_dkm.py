from math import sqrt

from gaintree.learn import Split, criterion


@criterion("I(node) − Σ share · I(branch), where I = Σ √(p · (1 − p)) over the classes")
def dkm(split: Split) -> float:
    """The square-root impurity of Dietterich, Kearns and Mansour, which cares less how common a class is."""
    counts, removed, known = split.counts, 0.0, split.counts.sum()
    for label in range(counts.shape[1]):
        total = counts[:, label].sum()
        removed += sqrt(total * max(known - total, 0.0))
    for branch in counts:
        size = branch.sum()
        for weight in branch:
            removed -= sqrt(weight * (size - weight))
    return removed / split.weight

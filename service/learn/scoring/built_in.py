"""The built-in criteria. Each is a small function that Numba can compile, and is listed in BUILT_IN."""

import math

from ...kernels import inlined
from ..arrays import add_up
from .criterion import Admits, RegressionSplit, Split, criterion


@criterion("H(node) − H(node | attribute)", cuts_by_gain=True)
def information_gain(split: Split) -> float:
    """The entropy that the split removes, as in ID3. It favours attributes with many values."""
    return split.gain


@criterion("gain / split information", Admits.AVERAGE_GAIN, cuts_by_gain=True)
def gain_ratio(split: Split) -> float:
    """Gain for each bit that the split costs, among attributes of at least average gain, as in C4.5."""
    return split.gain / split.split_information if split.split_information > 1e-12 else 0.0


@criterion(
    "V / k, where V = 1 − H(node | attribute) / log2(classes)", Admits.POSITIVE_GAIN, cuts_by_gain=True
)
def v_per_value(split: Split) -> float:
    """The Shannon-Wiener informative value over the number of values. Naive: it favours few values."""
    value = 1 - (split.entropy - split.gain) / math.log2(max(split.classes, 2))
    return value / len(split.counts)


@criterion("gain / k", cuts_by_gain=True)
def gain_per_value(split: Split) -> float:
    """Information gain over the number of values: v_per_value for those who read V as gain."""
    return split.gain / len(split.counts)


@criterion("Gini(node) − Σ share · Gini(branch)")
def gini(split: Split) -> float:
    """The Gini impurity that the split removes, as in CART."""
    purity = known = squares = 0.0
    for branch in split.counts:
        total = branch_squares = 0.0
        for weight in branch:
            total += weight
            branch_squares += weight * weight
        purity += branch_squares / total
        known += total
    for label in range(split.counts.shape[1]):
        squares += add_up(split.counts[:, label]) ** 2
    after_penalty = split.gain / (split.gain + split.penalty) if split.penalty else 1.0
    return after_penalty * (purity - squares / known) / split.weight


@criterion("−log10 p, where p is from Pearson's χ² test of branch against class")
def chi_square(split: Split) -> float:
    """The significance of the split, as in CHAID. Its degrees of freedom offset many values."""
    known = ratios = 0.0
    classes = 0
    for label in range(split.counts.shape[1]):
        of_class = add_up(split.counts[:, label])
        if of_class > 0:
            known += of_class
            classes += 1
            for branch in split.counts:
                if branch[label] > 0:
                    ratios += branch[label] ** 2 / (add_up(branch) * of_class)
    freedom = (len(split.counts) - 1) * (classes - 1)
    if freedom == 0 or ratios - 1 < 1e-12:
        return 0.0
    log_p = _log_gamma_tail(freedom / 2, known * (ratios - 1) / 2)
    return -(log_p + split.penalty * split.weight * math.log(2)) / math.log(10)  # Bonferroni's correction


@criterion("(bits for the classes − bits for them branch by branch) / rows")
def mdl(split: Split) -> float:
    """Kononenko's minimum description length: what the split saves once each branch has paid for itself."""
    known = saved = 0.0
    for label in range(split.counts.shape[1]):
        of_class = add_up(split.counts[:, label])
        known += of_class
        saved -= math.lgamma(of_class + 1)
    for branch in split.counts:
        saved -= math.lgamma(add_up(branch) + split.classes)
        for weight in branch:
            if weight:
                saved += math.lgamma(weight + 1)
    saved += math.lgamma(known + split.classes) + (len(split.counts) - 1) * math.lgamma(split.classes)
    return saved / math.log(2) / split.weight - split.penalty


@criterion("Var(node) − Σ share · Var(branch)", cuts_by_gain=True, task="regression")
def variance(split: RegressionSplit) -> float:
    """The variance that the split removes, as in CART. It favours attributes with many values."""
    return split.gain


@criterion("variance removed / split information", Admits.AVERAGE_GAIN, cuts_by_gain=True, task="regression")
def variance_ratio(split: RegressionSplit) -> float:
    """The variance removed for each bit that the split costs, among attributes of at least average gain."""
    return split.gain / split.split_information if split.split_information > 1e-12 else 0.0


@criterion("variance removed / k", cuts_by_gain=True, task="regression")
def variance_per_value(split: RegressionSplit) -> float:
    """The variance removed over the number of values. Naive: it favours few values."""
    return split.gain / len(split.moments)


BUILT_IN = (
    *(information_gain, gain_ratio, v_per_value, gain_per_value, gini, chi_square, mdl),
    *(variance, variance_ratio, variance_per_value),
)


@inlined
def _log_gamma_tail(shape: float, x: float) -> float:
    """ln Q(shape, x), the regularised upper incomplete gamma function. In logarithms it cannot underflow."""
    log_front = shape * math.log(x) - x - math.lgamma(shape)
    if x < shape + 1:  # the power series of the lower tail
        total = term = 1 / shape
        while term > 1e-15 * total:
            shape += 1
            term *= x / shape
            total += term
        return math.log1p(-math.exp(log_front) * total)
    # Legendre's continued fraction, by the ratios of successive numerators and denominators.
    fraction = upper = x + 1 - shape
    lower = 0.0
    for step in range(1, 100_000):
        partial, offset = step * (shape - step), x + 2 * step + 1 - shape
        upper, lower = offset + partial / upper, 1 / (offset + partial * lower)
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-14:
            break
    return log_front - math.log(fraction)

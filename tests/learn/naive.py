"""A slow, plain C4.5 on Python lists, to hold the compiled builder against. It shares no code with it."""

import math
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import NormalDist

from scipy.stats import chi2

TOLERANCE = 1e-6
MISSING = "missing"


def exceeds(a, b):
    return a - b > TOLERANCE


def at_least(a, b):
    return b - a < TOLERANCE


def xlogx(x):
    return x * math.log2(x) if x >= TOLERANCE else 0.0


def information(weights):
    return xlogx(sum(weights)) - sum(map(xlogx, weights))


def column_sums(table):
    return [sum(column) for column in zip(*table, strict=True)]


def impurity(weights):
    return sum(weights) - sum(weight**2 for weight in weights) / sum(weights)


def description_bits(weights, classes):
    total = sum(weights)
    orders = math.lgamma(total + 1) - sum(math.lgamma(weight + 1) for weight in weights)
    distributions = math.lgamma(total + classes) - math.lgamma(total + 1) - math.lgamma(classes)
    return (orders + distributions) / math.log(2)


def significance(table):
    totals = column_sums(table)
    expected = [[sum(row) * total / sum(totals) for total in totals] for row in table]
    cells = zip(sum(table, []), sum(expected, []), strict=True)  # noqa: RUF017
    statistic = sum((seen - wanted) ** 2 / wanted for seen, wanted in cells if wanted)
    freedom = (len(table) - 1) * (sum(total > 0 for total in totals) - 1)
    return -chi2.logsf(statistic, freedom) / math.log(10) if freedom and statistic > 1e-10 else 0.0


@dataclass
class Test:
    __test__ = False
    attribute: int
    threshold: float | None = None
    sides: dict | None = None  # of a grouped split
    missing: object = None  # the key of missing values; None shares them out

    def key(self, cells):
        value = cells[self.attribute]
        if value is None:
            return self.missing
        if self.threshold is not None:
            return int(value > self.threshold)
        return value if self.sides is None else self.sides.get(value, 0)


@dataclass
class Node:
    counts: list
    test: Test | None = None
    children: dict = field(default_factory=dict)

    @property
    def errors(self):
        return sum(self.counts) - max(self.counts)

    def leaves(self):
        return [leaf for child in self.children.values() for leaf in child.leaves()] or [self]

    def cut(self):
        self.test, self.children = None, {}


class Naive:
    """Rows are (cells, class index, weight); a cell is a float, a string or None."""

    def __init__(self, rows, numeric, classes, criterion, options):
        self.rows, self.numeric, self.classes, self.criterion, self.options = (
            rows,
            numeric,
            classes,
            criterion,
            options,
        )
        self.present = len({label for _, label, _ in rows})
        self.sided = options.missing_values == "best_side"

    def build(self):
        root = self.grow(self.rows, 0)
        if self.options.pruning == "error_based":
            self.collapse(root)
            self.prune(root, self.rows)
        return root

    def count(self, rows):
        return [sum(weight for _, label, weight in rows if label == index) for index in range(self.classes)]

    def values(self, attribute, rows):
        return sorted({cells[attribute] for cells, _, _ in rows} - {None})

    def known_parts(self, test, rows):
        parts = defaultdict(list)
        for row in rows:
            if (key := test.key(row[0])) is not None:
                parts[key].append(row)
        return dict(sorted(parts.items(), key=lambda item: (item[0] == MISSING, item[0])))

    def parts(self, test, rows):
        parts = self.known_parts(test, rows)
        known = sum(weight for part in parts.values() for *_, weight in part)
        missing = [row for row in rows if test.key(row[0]) is None]
        for part in parts.values():
            if exceeds(share := sum(weight for *_, weight in part) / known, 0):
                part += [(cells, label, weight * share) for cells, label, weight in missing]
        return parts

    def measure(self, test, rows):
        table = [self.count(part) for part in self.known_parts(test, rows).values()]
        removed = information(column_sums(table)) - sum(map(information, table))
        return table, removed / sum(self.count(rows))

    def best_binary(self, tests, rows, least):
        best, best_gain, tried = None, 0, 0
        for test in tests:
            table, gain = self.measure(test, rows)
            if len(table) == 2 and all(at_least(sum(side), least) for side in table):
                tried += 1
                if exceeds(gain, best_gain):
                    best, best_gain = test, gain
        return best, best_gain, tried

    def best_by_score(self, tests, rows, least):
        """For the criteria that choose their own cut, before any penalty."""
        best, best_gain, best_score = None, 0, -math.inf
        for test in tests:
            table, gain = self.measure(test, rows)
            if len(table) == 2 and all(at_least(sum(side), least) for side in table):
                score = self.score(table, gain, gain, self.count(rows))
                if score - best_score > 1e-9 * abs(score):
                    best, best_gain, best_score = test, gain, score
        return best, best_gain

    def thresholds(self, attribute, rows):
        values, trained = self.values(attribute, rows), self.values(attribute, self.rows)
        cuts = [
            (low + high) / 2
            if self.options.thresholds == "midpoint"
            else max(value for value in trained if value <= (low + high) / 2 and value < high)
            for low, high in pairwise(values)
        ]
        if self.sided and values and any(cells[attribute] is None for cells, _, _ in rows):
            above = [Test(attribute, cut, missing=1) for cut in [*cuts, sys.float_info.max]]
            return above + [Test(attribute, cut, missing=0) for cut in cuts]
        return [Test(attribute, cut) for cut in cuts]

    def candidate(self, attribute, rows):
        least, weight = self.options.min_cases, sum(self.count(rows))
        if not self.numeric[attribute]:
            test = Test(attribute, missing=MISSING if self.sided else None)
            table, gain = self.measure(test, rows)
            return (test, gain) if sum(at_least(sum(branch), least) for branch in table) >= 2 else None
        known = sum(w for cells, _, w in rows if self.sided or cells[attribute] is not None)
        least = max(least, min(0.1 * known / self.present, 25))
        test, gain, tried = self.best_binary(self.thresholds(attribute, rows), rows, least)
        if test and self.criterion in ("gini", "chi_square", "mdl"):
            test, gain = self.best_by_score(self.thresholds(attribute, rows), rows, least)
        if test and self.options.threshold_penalty:
            gain -= math.log2(tried) / weight
        if (
            test
            and self.sided
            and test.missing is None
            and any(row[0][attribute] is None for row in self.rows)
        ):
            below, above = map(sum, self.measure(test, rows)[0])
            test.missing = int(exceeds(above, below))
        return (test, gain) if test and exceeds(gain, 0) else None

    def best_grouping_gain(self, attribute, rows):
        """The highest gain of any two groups of categories, by trying them all."""
        values = self.values(attribute, rows)
        groups = (group for size in range(1, len(values)) for group in combinations(values, size))
        return self.best_binary(
            (Test(attribute, sides=dict.fromkeys(group, 1)) for group in groups), rows, 0
        )[1]

    def score(self, table, raw_gain, gain, counts):
        weight, totals, penalty = sum(counts), column_sums(table), raw_gain - gain
        match self.criterion:
            case "information_gain":
                return gain
            case "gain_ratio":
                return gain / (information([*map(sum, table), weight - sum(totals)]) / weight)
            case "v_per_value":
                value = 1 - (information(counts) / weight - gain) / math.log2(max(self.present, 2))
                return value / len(table) if exceeds(gain, 0) else 0
            case "gain_per_value":
                return gain / len(table)
            case "gini":
                return (
                    (impurity(totals) - sum(map(impurity, table)))
                    / weight
                    * (gain / raw_gain if penalty else 1)
                )
            case "chi_square":
                return significance(table) - math.log10(2) * penalty * weight
            case "mdl":
                after = sum(description_bits(branch, self.present) for branch in table)
                return (description_bits(totals, self.present) - after) / weight - penalty

    def above_average(self, candidates):
        limit = 0.3 * sum(self.count(self.rows))
        ordinary = [
            gain
            for test, gain in candidates
            if self.numeric[test.attribute]
            or not at_least(len(self.values(test.attribute, self.rows)), limit)
        ] or [gain for _, gain in candidates]
        return [(test, gain) for test, gain in candidates if gain >= sum(ordinary) / len(ordinary) - 0.001]

    def grow(self, rows, depth):
        node = Node(self.count(rows))
        too_few = exceeds(2 * self.options.min_cases, sum(node.counts))
        if too_few or not exceeds(node.errors, 0) or depth == self.options.max_depth:
            return node
        candidates = [
            candidate
            for attribute in range(len(self.numeric))
            if (candidate := self.candidate(attribute, rows))
        ]
        best = 0
        for test, gain in self.above_average(candidates) if self.criterion == "gain_ratio" else candidates:
            if exceeds(score := self.score(*self.measure(test, rows), gain, node.counts), best):
                node.test, best = test, score
        if node.test:
            node.children = {
                key: self.grow(part, depth + 1) for key, part in self.parts(node.test, rows).items()
            }
        return node

    def collapse(self, node):
        if sum(leaf.errors for leaf in node.leaves()) >= node.errors - 0.001:
            node.cut()
        for child in node.children.values():
            self.collapse(child)

    def extra_errors(self, n, e):
        confidence = self.options.confidence
        z = NormalDist().inv_cdf(1 - confidence)
        if e < 1:
            base = n * (1 - confidence ** (1 / n))
            return base + e * (self.extra_errors(n, 1) - base)
        if e + 0.5 >= n:
            return max(n - e, 0)
        p = (e + 0.5) / n
        return (
            n * (p + z * z / 2 / n + z * math.sqrt(p * (1 - p) / n + z * z / 4 / n / n)) / (1 + z * z / n) - e
        )

    def estimate(self, leaf):
        return leaf.errors + self.extra_errors(sum(leaf.counts), leaf.errors)

    def estimate_through(self, node, rows):
        if node is None or not node.test:
            return self.estimate(Node(self.count(rows)))
        parts = self.parts(node.test, rows)
        return sum(self.estimate_through(node.children.get(key), part) for key, part in parts.items())

    def prune(self, node, rows):
        node.counts = self.count(rows)
        if not node.test:
            return
        parts = self.parts(node.test, rows)
        node.children = {key: node.children.get(key) or Node([]) for key in parts}
        heaviest = None
        for key, child in node.children.items():
            self.prune(child, parts[key])
            if heaviest is None or at_least(sum(child.counts), sum(heaviest.counts)):
                heaviest = child
        as_leaf, as_is = self.estimate(node), sum(map(self.estimate, node.leaves()))
        raised = self.estimate_through(heaviest, rows) if self.options.subtree_raising else math.inf
        if not exceeds(as_leaf, as_is + 0.1) and not exceeds(as_leaf, raised + 0.1):
            node.cut()
        elif not exceeds(raised, as_is + 0.1):
            node.test, node.children = heaviest.test, heaviest.children
            self.prune(node, rows)

"""Regression trees equal scikit-learn's, and a plain builder's that works in exact fractions."""

import math
import re
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from gaintree.errors import Refusal
from gaintree.learn import Learner, RegressionSplit, criteria, criterion
from gaintree.table import Table
from gaintree.tree import predict_values, read_document, write_document
from tests.learn.tables import FULL, GROUPED, cells_of, column, fit, quantity_table, with_weights


def squared_error(rows):
    weight = sum(w for *_, w in rows)
    return sum(w * y * y for _, y, w in rows) - sum(w * y for _, y, w in rows) ** 2 / weight


def weight_of(rows):
    return sum(w for *_, w in rows)


def part(rows, attribute, threshold):
    parts = defaultdict(list)
    for row in rows:
        if (value := row[0][attribute]) is not None:
            parts[value if threshold is None else value > threshold].append(row)
    return [parts[key] for key in sorted(parts)]


def removed(parts):
    return squared_error([row for each in parts for row in each]) - sum(map(squared_error, parts))


def naive_candidate(rows, attribute, numeric, options):
    """The threshold, the parts and the squared error removed, less any penalty."""
    least = options["min_cases"] - 1e-6
    if not numeric:
        parts = part(rows, attribute, None)
        return (None, parts, removed(parts)) if sum(weight_of(each) > least for each in parts) > 1 else None
    values = sorted({cells[attribute] for cells, _, _ in rows} - {None})
    cuts = [((low + high) / 2, part(rows, attribute, low)) for low, high in pairwise(values)]
    cuts = [(cut, parts, removed(parts)) for cut, parts in cuts if min(map(weight_of, parts)) > least]
    if not cuts:
        return None
    threshold, parts, gain = max(cuts, key=lambda cut: cut[2])
    if options["threshold_penalty"]:
        choices = len(cuts) * len(rows[0][0])
        gain -= squared_error(rows) * Fraction(1 - choices ** (-2 / max(weight_of(rows) - 2, 1)))
    return (threshold, parts, gain) if gain > 1e-10 * squared_error(rows) else None


def naive_score(name, rows, parts, gain):
    shares = [weight_of(each) / weight_of(rows) for each in parts]
    information = -sum(share * math.log2(share) for share in [*shares, 1 - sum(shares)] if share)
    return gain / {"variance": 1, "variance_ratio": information, "variance_per_value": len(parts)}[name]


def naive_nodes(name, rows, numeric, options):
    """Depth first: each node's attribute, threshold, weight, mean and deviation."""
    weight, error = weight_of(rows), squared_error(rows)
    figures = [float(weight), float(sum(w * y for _, y, w in rows) / weight), math.sqrt(error / weight)]
    found = {index: naive_candidate(rows, index, each, options) for index, each in enumerate(numeric)}
    found = {index: each for index, each in found.items() if each}
    if name == "variance_ratio" and found:
        average = sum(gain for *_, gain in found.values()) / len(found)
        found = {index: each for index, each in found.items() if each[2] >= average * (1 - 1e-9)}
    best, winner = 0, None
    for index, (_, parts, gain) in found.items():
        if (score := naive_score(name, rows, parts, gain)) * (1 - 1e-9) > best:
            best, winner = score, index
    if winner is None:
        return [-1, 0, *figures]
    threshold, parts, _ = found[winner]
    nodes, known = [winner, threshold or 0, *figures], sum(map(weight_of, parts))
    for each in parts:
        shared = [(cells, y, w * weight_of(each) / known) for cells, y, w in rows if cells[winner] is None]
        nodes += naive_nodes(name, each + shared, numeric, options)
    return nodes


def built_nodes(tree, node=0):
    own = [tree.nodes.attribute[node], np.nan_to_num(tree.nodes.threshold[node]), tree.weights[node]]
    own += [tree.estimates.mean[node], tree.estimates.deviation[node]]
    return own + [figure for child in tree.children(node) for figure in built_nodes(tree, child)]


@pytest.mark.parametrize("name", ["variance", "variance_ratio", "variance_per_value"])
@settings(max_examples=40)
@given(
    seed=st.integers(0, 2**32),
    rows=st.sampled_from([1, 2, 5, 14, 25, 45]),
    sizes=st.lists(st.sampled_from([1, 2, 5, 200, -1, -2, -4]), min_size=1, max_size=4),
    missing=st.sampled_from([0, 0, 0.15]),
    min_cases=st.sampled_from([1, 2, 5]),
    penalty=st.booleans(),
    weighted=st.booleans(),
)
def test_every_criterion_gives_the_naive_tree(name, seed, rows, sizes, missing, min_cases, penalty, weighted):
    # The plain builder does not leave many-valued attributes out of the average.
    sizes = [size if rows >= 14 else abs(size) for size in sizes]
    table = quantity_table(seed, rows, sizes, missing)
    weights = np.random.default_rng(seed).choice([1, 1.5, 4] if weighted else [1.0], rows)
    options = {
        "min_cases": min_cases,
        "threshold_penalty": penalty,
        "pruning": "none",
        "thresholds": "midpoint",
    }
    cells = zip(*map(cells_of, table.columns[:-1]), strict=True)
    examples = list(zip(cells, map(Fraction, table.quantities), map(Fraction, weights), strict=True))
    expected = naive_nodes(name, examples, [size > 0 for size in sizes], options)
    tree = fit(with_weights(table, weights), name, weight_column="w", **options)
    assert built_nodes(tree) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("rows", "min_cases"), [(300, 5), (4_000, 8), (60_000, 40)])
def test_an_unpruned_variance_tree_parts_the_rows_as_scikit_learn_does(rows, min_cases):
    table = quantity_table(rows, rows, [50_000, 50_000, 400, 9, 2] * 2)
    cells = table.cells([each.attribute for each in table.columns[:-1]]).T
    peer = DecisionTreeRegressor(min_samples_leaf=min_cases, random_state=0).fit(cells, table.quantities)
    tree = Learner(table, "variance", {"pruning": "none", "min_cases": min_cases}).fit(threads=2)
    assert tree.leaves == peer.get_n_leaves()
    assert predict_values(tree, table.cells(tree.inputs))[0] == pytest.approx(peer.predict(cells))


@pytest.mark.parametrize("seed", range(5))
def test_a_grouping_is_the_best_of_all_and_missing_values_take_the_better_side(seed):
    table = quantity_table(seed, 90, [-6], missing=0.1)
    rows = [
        ([cell or "none"], y, 1) for cell, y in zip(cells_of(table.columns[0]), table.quantities, strict=True)
    ]
    values = sorted({cells[0] for cells, _, _ in rows})
    best = max(
        removed([[row for row in rows if (row[0][0] in group) == side] for side in (False, True)])
        for size in range(1, len(values))
        for group in combinations(values, size)
    )
    tree = fit(table, "variance", max_depth=1, missing_values="best_side", **FULL | GROUPED)
    assert tree.nodes.gain[0] * table.rows == pytest.approx(best)


@pytest.mark.parametrize("name", ["variance", "variance_ratio", "auto"])
@pytest.mark.parametrize(("offset", "scale"), [(2.0**30, 1), (0, 2.0**-100), (0, 2.0**100)])
def test_neither_the_origin_nor_the_unit_of_the_target_changes_the_tree(name, offset, scale):
    table = quantity_table(1, 400, [200, -5, 7], missing=0.05)
    targets = (table.quantities * 1024).round() / 1024
    plain, moved = (
        fit(Table([*table.columns[:-1], column("y", each.tolist(), True)], "y"), name)
        for each in (targets, targets * scale + offset)
    )
    assert plain.leaves > 5
    assert np.array_equal(plain.nodes.attribute, moved.nodes.attribute)
    assert (moved.estimates.value - offset) / scale == pytest.approx(plain.estimates.value, abs=1e-5)
    assert moved.estimates.deviation / scale == pytest.approx(plain.estimates.deviation)


def test_a_small_step_is_found_beside_a_huge_one():
    steps = np.arange(80) // 20
    table = Table(
        [column("x", steps.tolist(), True), column("y", (steps // 2 * 1e12 + steps % 2).tolist(), True)], "y"
    )
    tree = fit(table, "variance")
    assert predict_values(tree, table.cells(tree.inputs))[0].tolist() == table.quantities.tolist()


@pytest.mark.parametrize("name", ["variance", "auto"])
@pytest.mark.parametrize("rows", [1, 2, 100])
def test_a_constant_target_gives_one_leaf(name, rows):
    table = Table([column("x", list(range(rows)), True), column("y", [0.1] * rows, True)], "y")
    tree = read_document(write_document(fit(table, name)))
    assert [each.tolist() for each in tree.estimates] == [[0.1], [0], [0.1], [0.1], [0.1]]


@pytest.mark.parametrize(
    "options",
    [{}, {"pruning": "cost_complexity"}, {"pruning": "proper_score", "shrinkage": 9, "max_leaves": 40}],
)
def test_each_way_of_pruning_predicts_new_rows_better_than_the_full_tree(options):
    table, train, test = (
        quantity_table(2, 3000, [200, -5, 7, 200, -9]),
        np.arange(1000),
        np.arange(1000, 3000),
    )

    def error(options):
        tree = Learner(table, "variance", options).fit(train)
        return np.mean(
            (predict_values(tree, table.cells(tree.inputs, test))[0] - table.quantities[test]) ** 2
        )

    assert error(options) < 0.85 * error(FULL)


def test_auto_gives_its_reason_in_the_unit_of_the_target():
    prices = 100_000 * (np.arange(200) % 2) + np.random.default_rng(0).normal(size=200) * 20_000
    table = Table([column("x", [0, 1] * 100, True), column("y", prices.tolist(), True)], "y")
    reason = fit(table, "auto").selection["reason"]
    assert re.fullmatch(
        r"On held-out rows its RMSE was \d\d,\d00, against 5\d,\d00 for a single leaf.", reason
    )


def test_auto_splits_a_few_rows_though_a_column_has_many_categories():
    makers = np.random.default_rng(0).integers(0, 14, 30)
    prices = 10 * (makers % 2) + np.random.default_rng(1).normal(size=30) * 2
    table = Table(
        [column("maker", [f"m{each}" for each in makers], False), column("y", prices.tolist(), True)], "y"
    )
    tree = fit(table, "auto")
    assert 2 <= tree.leaves <= 4
    assert np.corrcoef(predict_values(tree, table.cells(tree.inputs))[0], prices)[0, 1] > 0.9


def test_a_plug_in_sees_each_branch_and_chooses_its_own_cut(monkeypatch):
    @criterion("the variance of the upper side, negated", task="regression")
    def calm_above(split: RegressionSplit) -> float:
        weight, first, second = split.moments[1]
        return weight / (1 + 1000 * (second - first * first / weight))

    monkeypatch.setitem(criteria(), "calm_above", calm_above)
    targets = [0, 0, 0, 9, 11, 9, 10, 10, 10, 10]
    table = Table([column("x", list(range(10)), True), column("y", targets, True)], "y")
    cuts = [fit(table, name, max_depth=1, **FULL).nodes.threshold[0] for name in ("variance", "calm_above")]
    assert cuts == [2, 5]


@pytest.mark.parametrize(
    ("name", "options"),
    [("gini", {}), ("auto", {"costs": {"1": 2}}), ("variance", {"class_weights": "balanced"})],
)
def test_what_belongs_to_classification_is_refused(name, options):
    with pytest.raises(Refusal, match="for classification, but the dataset's task is regression"):
        fit(quantity_table(0, 50, [5]), name, **options)

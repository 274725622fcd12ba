"""The exports of a regression tree: the same values and intervals in other programs, and their wording."""

import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.export import FORMATS, export, quantity
from gaintree.export.formats.sql import case
from gaintree.learn import Learner
from gaintree.table import Conventions, Limits, ReadOptions, read_rows
from gaintree.tree import predict_values
from tests.export.probes import (
    AWKWARD,
    DATABASES,
    PROGRAMS,
    as_rows,
    awkward_columns,
    grow_values,
    mixed_prices,
    probe_cells,
    with_quantities,
)
from tests.support.tables import make_table

OPTIONS = {
    "blended": ("variance", {"min_cases": 8, "pruning": "none"}),
    "best side": ("variance_ratio", {"missing_values": "best_side", "categorical_splits": "grouped"}),
    "shrunk and weighted": ("variance", {"shrinkage": 20, "weight_column": "weight", "max_leaves": 30}),
    "one leaf": ("variance", {"max_depth": 0}),
}


@pytest.fixture(scope="module", params=PROGRAMS)
def run(request):
    return request.getfixturevalue(request.param)


def check(run, tree, table=None):
    cells = probe_cells(tree, table, most=40)
    run(tree, as_rows(tree, cells)).assert_equal(tree, cells)


@pytest.mark.parametrize(("criterion", "options"), OPTIONS.values(), ids=OPTIONS)
def test_values_and_intervals_are_the_services(run, criterion, options):
    check(run, Learner(mixed_prices(), criterion, options).fit(), mixed_prices())


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-9, 0), (-1, 0), (1, -3)])
def test_a_target_of_any_size_and_sign_is_blended_alike(run, scale, shift):
    table = with_quantities(mixed_prices(), mixed_prices().quantities * scale + shift)
    check(run, Learner(table, "variance", {"max_leaves": 20}).fit(), table)


def test_a_blended_interval_stops_at_zero_where_the_roots_does(run):
    targets = np.array([0, 0, 1, 900, 1000, 1100] * 4)
    for sign in (1, -1):
        tree = grow_values({"x": [1, 1, 1, 2, 2, 2] * 4, "y": ["y"] * 24}, sign * targets)
        assert 0 in predict_values(tree, np.array([[np.nan]]))[1:]
        check(run, tree)


@pytest.mark.parametrize("database", DATABASES)
def test_the_walk_alone_answers_every_row(request, database, monkeypatch):
    monkeypatch.setattr(case, "MAX_TESTS", 0)
    check(request.getfixturevalue(database), Learner(mixed_prices(), "variance", {}).fit(), mixed_prices())


def test_columns_may_have_awkward_names_or_those_of_the_outputs(run):
    names = ["lower", "lower_y", "predicted_y", "_value", "share", "own", *AWKWARD]
    columns = {name: [float(other == name) for other in names] + [0.0] for name in names}
    tree = grow_values(columns | {"y": ["y"] * (len(names) + 1)}, 3.0 ** np.arange(len(names) + 1))
    assert len(tree.inputs) >= len(names) - 1
    check(run, tree)


def test_dirty_cells_are_read_as_the_service_reads_them(run):
    tree = grow_values({"x": ["Red", "blue", "2"] * 2, "y": ["y"] * 6}, [1, 20, 300, 2, 21, 301])
    tree = replace(tree, conventions=Conventions(missing=["none"]))
    rows = [{"x": cell} for cell in [" red ", "BLUE", "2.0", "none", "?", "", None, "green"]]
    body = io.BytesIO(json.dumps(rows).encode())
    cells, _ = read_rows(body, ReadOptions(format="json"), Limits(), tree.inputs, tree.conventions)
    run(tree, rows).assert_equal(tree, cells)


@pytest.fixture(scope="module")
def prices():
    tree = grow_values({"rooms": [1, 1, 3, 3], "price": ["y"] * 4}, [100_000, 120_000, 300_000, 320_001])
    value = tree.estimates.value
    return replace(tree, estimates=tree.estimates._replace(lower=value - 15_000, upper=value + 25_000))


def test_text_and_rules_give_the_value_the_rows_and_the_interval(prices):
    assert export(prices, "text").startswith(b"rooms <= 1: 110000 (2), interval 95000 to 135000\n")
    rule = b"IF rooms <= 1 THEN price = 110000 (support 2, interval 95000 to 135000)\n"
    assert export(prices, "rules").startswith(rule)


def test_nested_json_has_the_figures_of_the_document(prices):
    root = json.loads(export(prices, "nested"))
    assert (root["target"], root["weight"]) == ("price", 4)
    assert root["children"][0] == {
        "id": 1,
        "value": 110_000,
        "interval": [95_000, 135_000],
        "weight": 2,
        "deviation": pytest.approx(10_000),
        "when": {"attribute": "rooms", "op": "<=", "value": 1},
    }


def texts(picture):
    return {element.text for element in ElementTree.fromstring(picture).findall(".//{*}text")}


@pytest.mark.slow
def test_pictures_show_values_and_keep_names_as_text(prices, graphviz):
    for picture in (export(prices, "svg"), graphviz(prices, "dot", "-Tsvg")):
        assert {"rooms", "210000 for 4 rows", "110000", "95000 to 135000, 2 rows"} <= texts(picture)
    awkward = grow_values(awkward_columns(), 3.0 ** np.arange(len(AWKWARD)))
    for picture in (export(awkward, "svg"), graphviz(awkward, "dot", "-Tsvg")):
        assert {each.name.replace("\n", "\\n") for each in awkward.inputs} <= texts(picture)


@pytest.mark.parametrize("format", FORMATS)
def test_a_constant_target_is_written_in_every_format(format):
    assert b"7.25" in export(grow_values({"x": [1, 2, 3], "y": ["y"] * 3}, [7.25] * 3), format)


@pytest.mark.parametrize(
    ("value", "deviation", "text"),
    [(212400.37, 9e4, "212400"), (1e9 + 0.256, 1, "1000000000.26"), (0.51234, 1e4, "0.5123"), (-0.0, 1, "0")],
)
def test_a_value_has_the_digits_that_tell_leaves_apart(value, deviation, text):
    assert quantity(value, deviation) == text


def test_an_option_of_the_other_task_is_refused(prices):
    classes = Learner(make_table({"x": [1, 2], "y": ["a", "b"]}), "gini", {}).fit()
    cases = [(prices, "rules", "class_"), (prices, "sql", "probabilities"), (classes, "sql", "interval")]
    for tree, format, option in cases:
        with pytest.raises(Refusal, match=f"this is a {tree.task} tree"):
            export(tree, format, **{option: "a"})

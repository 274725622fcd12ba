"""Textbook figures, to three decimals, as a client gets them."""

from itertools import product

import pytest

UNPRUNED = {"min_cases": 1, "pruning": "none"}


def near(expected):
    return pytest.approx(expected, abs=0.0005)


def by_name(gains):
    return {attribute["name"]: attribute for attribute in gains["attributes"]}


def scores(gains, criterion):
    return {name: attribute["scores"][criterion] for name, attribute in by_name(gains).items()}


@pytest.fixture
def gains(client, upload):
    return lambda example: client.get(f"/v1/datasets/{upload(example)['id']}/gains").json


@pytest.fixture
def grow(client, build):
    return lambda example, **body: client.get(f"/v1/trees/{build(example, **body)['tree_id']}").json


def root(tree):
    return tree["nodes"][0]["split"]["attribute"]


def test_the_gain_table_of_tennis(gains):
    table = gains("tennis-ru")
    assert table["entropy"] == near(0.940)
    expected = {"Осадки": 0.247, "Температура": 0.029, "Влажность": 0.152, "Ветер": 0.048}
    assert scores(table, "information_gain") == near(expected)
    wind = by_name(table)["Ветер"]
    assert {each["values"][0]: each["entropy"] for each in wind["branches"]} == near({"Да": 1, "Нет": 0.811})
    assert wind["conditional_entropy"] == near(0.892)
    for criterion, expected in [("v_per_value", [0.106, 0.102]), ("gain_per_value", [0.076, 0.082])]:
        assert [scores(table, criterion)[name] for name in ("Влажность", "Осадки")] == near(expected)


def test_dividing_v_by_the_number_of_values_starts_tennis_with_humidity(grow):
    assert root(grow("tennis-ru", criterion="v_per_value", options=UNPRUNED)) == "Влажность"


def test_the_default_tennis_tree_classifies_every_combination_of_values(client, grow, gains):
    tree = grow("tennis-ru")
    assert (root(tree), tree["summary"]["leaves"]) == ("Осадки", 5)
    values = {
        name: [branch["values"][0] for branch in attribute["branches"]]
        for name, attribute in by_name(gains("tennis-ru")).items()
    }
    rows = [dict(zip(values, row, strict=True)) for row in product(*values.values())]
    predictions = client.post(f"/v1/trees/{tree['id']}/predictions", json={"rows": rows}).json["predictions"]
    assert [each["probabilities"][each["class"]] for each in predictions] == [1] * 36


@pytest.mark.parametrize(
    ("criterion", "of_name", "of_the_binary_two", "chosen"),
    [
        ("information_gain", 1, 1, "name"),
        ("gain_ratio", 0.333, 1, "parking"),
        ("v_per_value", 0.125, 0.5, "parking"),
        ("gain_per_value", 0.125, 0.5, "parking"),
    ],
)
def test_only_plain_gain_falls_for_the_restaurant_names(
    gains, grow, criterion, of_name, of_the_binary_two, chosen
):
    table = gains("restaurants")
    found = [scores(table, criterion)[name] for name in ("name", "parking", "cheap_menu")]
    assert found == near([of_name, of_the_binary_two, of_the_binary_two])
    assert table["best"][criterion] == ["name"] * (chosen == "name") + ["parking", "cheap_menu"]
    assert root(grow("restaurants", criterion=criterion, options=UNPRUNED)) == chosen


def when_one(gains, signal):
    return next(branch for branch in by_name(gains)[signal]["branches"] if branch["op"] == ">")


def test_the_informative_value_of_single_signals(gains):
    table = gains("signals")
    x1, x6 = when_one(table, "x1"), when_one(table, "x6")
    assert [x1["share"], x1["entropy"], x1["informative_value"]] == near([0.5, 0.971, 0.029])
    assert [x6["entropy"], x6["informative_value"]] == near([0, 1])


def test_the_information_left_at_each_depth_of_the_signals_tree(client, grow):
    tree = grow("signals", options=UNPRUNED)
    without_x6 = tree["nodes"][0]["split"]["branches"][0]["node"]
    assert (root(tree), tree["nodes"][without_x6]["split"]["attribute"]) == ("x6", "x8")
    table = client.get(f"/v1/trees/{tree['id']}/nodes/{without_x6}/gains").json
    assert [when_one(table, signal)["weighted_entropy"] for signal in ("x1", "x8")] == near([0.551, 0.400])
    assert [level["residual_entropy"] for level in tree["information"]] == near([0.971, 0.361, 0.2, 0])
    assert [level["informative_value"] for level in tree["information"]] == near([0.029, 0.639, 0.8, 1])

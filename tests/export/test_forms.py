"""What each format looks like, and what it refuses."""

import json
from datetime import UTC, date, datetime
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.export import FORMATS, export, formats
from gaintree.export.formats import svg
from gaintree.learn import Learner
from gaintree.table import read_table
from tests.export.probes import AWKWARD, awkward_columns, chain, grow

ON_ONE_LINE = {text.replace("\n", "\\n") for text in AWKWARD}


@pytest.fixture(scope="module")
def tennis():
    with (Path(__file__).parents[2] / "examples/tennis.csv").open("rb") as body:
        return Learner(read_table(body).table, "gain_ratio", {}).fit()


@pytest.fixture(scope="module")
def awkward():
    return grow(awkward_columns())


def lines(tree, format):
    return export(tree, format).decode().splitlines()


def texts(picture):
    return {element.text for element in ElementTree.fromstring(picture).findall(".//{*}text")}


def test_text_indents_each_level_and_counts_a_leafs_errors(tennis):
    assert lines(tennis, "text") == [
        "outlook = overcast: yes (4)",
        "outlook = rainy",
        "|   wind = no: yes (3)",
        "|   wind = yes: no (2)",
        "outlook = sunny",
        "|   humidity <= 75: yes (2)",
        "|   humidity > 75: no (3)",
    ]
    assert lines(tennis.trimmed(1), "text")[1] == "outlook = rainy: yes (5/2)"
    assert lines(tennis.trimmed(0), "text") == ["play: yes (14/5)"]


def test_rules_merge_the_tests_on_one_attribute():
    assert lines(grow({"x": [1, 2, 3, 4, 4, 4], "y": list("abbaab")}, max_depth=2), "rules") == [
        "IF x <= 1 THEN y = a (support 1, confidence 1.000)",
        "IF 1 < x <= 3 THEN y = b (support 2, confidence 1.000)",
        "IF x > 3 THEN y = a (support 3, confidence 0.667)",
    ]


def test_rules_show_groups_and_where_missing_values_go():
    columns = {"city": ["Oslo", "Paris, TX", None, "Rome"], "y": list("aaab")}
    assert sorted(
        lines(grow(columns, categorical_splits="grouped", missing_values="best_side"), "rules")
    ) == [
        'IF (city in {Oslo, "Paris, TX"} or missing) THEN y = a (support 3, confidence 1.000)',
        "IF city = Rome THEN y = b (support 1, confidence 1.000)",
    ]


def test_nested_json_puts_children_inside_their_parent():
    tree = grow({"day": [date(2020, 1, 5), date(2020, 2, 1)], "y": ["a", "b"]})
    when = {"attribute": "day", "value": "2020-01-05"}
    assert json.loads(export(tree, "nested")) == {
        "target": "y",
        "classes": ["a", "b"],
        "id": 0,
        "class": "a",
        "counts": [1, 1],
        "children": [
            {"id": 1, "class": "a", "counts": [1, 0], "when": {**when, "op": "<="}},
            {"id": 2, "class": "b", "counts": [0, 1], "when": {**when, "op": ">"}},
        ],
    }


def test_awkward_text_stays_whole_and_on_its_line(awkward):
    for format, count in [("text", len(awkward) - 1), ("rules", awkward.leaves)]:
        written = lines(awkward, format)
        assert len(written) == count
        assert all(text in "\n".join(written) for text in ON_ONE_LINE)
    assert texts(export(awkward, "svg")) >= ON_ONE_LINE
    assert set(json.loads(export(awkward, "nested"))["classes"]) == set(AWKWARD)


@pytest.mark.slow
def test_graphviz_draws_awkward_text_as_it_is(graphviz, awkward):
    assert texts(graphviz(awkward, "dot", "-Tsvg")) >= ON_ONE_LINE


@pytest.mark.slow
def test_graphviz_finds_every_node_of_the_public_trees(graphviz, public_trees):
    for tree, _ in public_trees:
        assert graphviz(tree, "gc", "-n", "-e").split()[:2] == [b"%d" % len(tree), b"%d" % (len(tree) - 1)]


def test_a_tree_too_large_for_a_picture_is_told_the_depth_that_fits(monkeypatch):
    monkeypatch.setattr(svg, "MAX_NODES", 21)
    with pytest.raises(Refusal, match=r"41 nodes.*max_depth=10\."):
        export(chain(20), "svg")
    assert "x" in texts(export(chain(20).trimmed(10), "svg"))


def test_a_tree_too_deep_to_nest_is_refused():
    with pytest.raises(Refusal, match="max_depth=100"):
        export(chain(101), "nested")
    assert json.loads(export(chain(101).trimmed(100), "nested"))["children"]


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_stops_at_the_size_limit(monkeypatch, tennis, format):
    monkeypatch.setattr(formats, "MAX_BYTES", 100)
    with pytest.raises(Refusal, match="max_depth"):
        export(tennis, format)


def test_a_character_that_a_format_cannot_hold_is_refused_or_spelt_out():
    tree = grow({"x": ["a\0b", "c"], "y": ["a", "b"]})
    for format in ["sql", "pmml"]:
        with pytest.raises(Refusal, match="cannot hold"):
            export(tree, format)
    assert "a\\x00b" in texts(export(tree, "svg"))


@pytest.mark.parametrize(
    ("cells", "spellings"),
    [
        (["1.0", "Red"], [" 1.0 ", 1, 1.0]),
        (["1", "Red"], ["1.0", 1.0]),
        (["Réd", "blue"], ["RÉD", "Re\u0301d"]),
        (["true", "false"], [True]),
        ([1234.5, 2000], ["1234.5", "1,234.5", np.float32(1234.5), 7]),
        ([date(2020, 1, 5), date(2021, 1, 1)], [date(2020, 1, 5), datetime(2020, 1, 5, tzinfo=UTC)]),
    ],
)
def test_python_reads_a_value_however_it_is_given(python, cells, spellings):
    tree = grow({"x": [*cells, cells[1]], "y": ["first", "other", "other"]})
    assert set(python(tree, [{"X": spelling} for spelling in spellings]).classes) == {"first"}
    assert set(python(tree, [{}, {"x": "?"}, {"x": float("nan")}]).classes) == {"other"}


def test_python_names_the_column_that_it_cannot_read(python):
    with pytest.raises(ValueError, match="'x' is numeric, and cannot hold 'tall'"):
        python(chain(1), [{"x": "tall"}])


def test_a_split_of_known_values_from_missing_ones_says_so():
    tree = grow({"x": [1, 2, 3, None, None, None], "y": list("aaabbb")}, missing_values="best_side")
    assert all(words in export(tree, "text") for words in (b"x is known", b"x is missing"))

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.evaluate import find_disagreement, find_partings
from gaintree.learn import Learner
from tests.support.tables import make_table

GRID = {"colour": ["blue", "blue", "red", "red"], "size": [1, 2, 1, 2]}


def grow(columns, **options):
    options = {"min_cases": 1, "pruning": "none", "threshold_penalty": False, **options}
    return Learner(make_table(columns), "information_gain", options).fit()


def test_trees_match_by_name_however_their_columns_and_classes_are_numbered():
    a = grow({**GRID, "y": list("bbcd")})
    reordered = {"size": [1, 2, 1, 2], "flat": [0] * 4, "colour": GRID["colour"], "y": list("bbcd")}

    assert find_partings(a, grow(reordered), 10) == {
        "identical": True,
        "shared_nodes": 5,
        "parting_count": 0,
        "partings": [],
    }


@pytest.mark.parametrize(
    ("changes", "kind", "path"),
    [
        ({"y": list("bcbd")}, "attribute", []),
        ({"colour": ["blue", "blue", "teal", "teal"]}, "branches", []),
        ({"size": [5, 6, 5, 6]}, "branches", [{"attribute": "colour", "op": "in", "values": ["red"]}]),
        ({"y": list("bbcc")}, "leaf", [{"attribute": "colour", "op": "in", "values": ["red"]}]),
        ({"y": list("aacd")}, "class", [{"attribute": "colour", "op": "in", "values": ["blue"]}]),
    ],
)
def test_the_first_parting_is_found_with_its_kind_and_path(changes, kind, path):
    columns = {**GRID, "y": list("bbcd")}
    (parting,) = find_partings(grow(columns), grow(columns | changes), 10)["partings"]

    assert (parting["kind"], parting["path"], parting["depth"]) == (kind, path, len(path))


def test_a_trimmed_tree_parts_at_each_split_that_it_lost():
    random = np.random.default_rng(0)
    words = [f"w{value}" for value in random.integers(4, size=500)]
    tree = grow({"word": words, "x": random.normal(size=500), "y": random.integers(3, size=500)})
    lost = [node for node in range(*tree.levels[4:6]) if tree.children(node)]
    found = find_partings(tree, tree.trimmed(4), 2)

    assert found["parting_count"] == len(lost) > 2
    assert [parting["a"]["node"] for parting in found["partings"]] == lost[:2]


def test_disagreement_counts_rows_and_says_who_was_right():
    columns = {**GRID, "y": list("bbcd")}
    found = find_disagreement(grow(columns), grow(columns | {"y": list("aacd")}), make_table(columns), 1)

    assert (found["count"], found["share"], found["a_right"], found["b_right"]) == (2, 0.5, 2, 0)
    assert found["examples"] == [
        {"row": 0, "values": {"colour": "blue", "size": 1, "y": "b"}, "actual": "b", "a": "b", "b": "a"}
    ]


def test_a_table_that_lacks_a_tested_column_is_refused():
    tree = grow({**GRID, "y": list("bbcd")})

    with pytest.raises(Refusal, match="column 'size' is not numeric"):
        find_disagreement(tree, tree, make_table({"colour": ["red"], "size": ["big"], "y": ["b"]}), 1)


def test_categories_and_classes_match_as_in_new_rows():
    ours = {"m": ["True", "True", "False"], "y": ["0", "0", "1"]}
    theirs = {"m": ["TRUE", "TRUE", "FALSE"], "y": ["0.0", "0.0", "1.0"]}
    swapped = grow(ours | {"y": ["1", "1", "0"]})

    assert find_partings(grow(ours), grow(theirs), 1)["identical"]
    assert find_disagreement(grow(ours), grow(theirs), make_table(theirs), 1)["count"] == 0
    assert find_disagreement(grow(ours), swapped, make_table(theirs), 1)["a_right"] == 3

"""Shrunk probabilities, and the classes that costs choose from them."""

import numpy as np
import pytest
from hypothesis import given, settings

from gaintree.errors import Refusal
from gaintree.tree import predict, read_document, write_document
from tests.learn.tables import FULL, fit, outline, tables
from tests.support.tables import make_table

TABLE = make_table({"x": list("ppppppppqq"), "y": list("aaaaaaabbb")})


def test_a_split_moves_the_probabilities_by_its_share_of_the_evidence():
    tree = fit(TABLE, shrinkage=10, **FULL)
    root = (3 + 0.5) / (10 + 1)
    assert tree.probabilities[:, 1] == pytest.approx([root, root + (1 / 8 - 0.3) / 2, root + (1 - 0.3) / 2])


@settings(max_examples=30)
@given(table=tables)
def test_shrinkage_changes_no_split_and_is_stored_with_the_tree(table):
    tree = fit(table, shrinkage=5, costs={table.classes[0]: 4})
    stored = read_document(write_document(tree))
    assert outline(stored) == outline(fit(table))
    assert tree.probabilities.sum(axis=1) == pytest.approx(1)
    labels, probabilities = predict(stored, table.cells(stored.inputs))
    assert probabilities.tolist() == predict(tree, table.cells(tree.inputs), smooth=True)[1].tolist()
    expected_costs = probabilities @ stored.costs
    assert expected_costs[np.arange(table.rows), labels] == pytest.approx(
        expected_costs.min(axis=1), abs=1e-5
    )
    assert stored.trimmed(1).probabilities.tolist() == tree.probabilities[: len(tree.trimmed(1))].tolist()


@pytest.mark.parametrize(
    ("costs", "label"),
    [({"b": 6}, 0), ({"b": 8}, 1), ({"b": {"a": 8}}, 1), ({"a": 1 / 8}, 1), ({"a": 1e-9, "b": 8e-9}, 1)],
)
def test_the_class_is_the_one_of_least_expected_cost(costs, label):
    tree = fit(TABLE, costs=costs, **FULL)
    assert (tree.nodes.counts[1].tolist(), tree.labels[1], tree.adjusted) == ([7, 1], label, False)


@pytest.mark.parametrize("costs", [{"c": 2}, {"a": {"c": 2}}])
def test_a_cost_of_an_unknown_class_is_refused(costs):
    with pytest.raises(Refusal, match="Its classes are 'a', 'b'"):
        fit(TABLE, costs=costs)

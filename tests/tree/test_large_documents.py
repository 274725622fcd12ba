import numpy as np
import pytest

from gaintree.learn import Learner
from gaintree.tree import document, entropy, read_document, write_document
from tests.support.tables import make_table

LOOKALIKES = [',{"id":', ',"nodes":[{"id":', "]}", ",{"]


@pytest.mark.parametrize("shrinkage", [0, 5])
def test_a_document_read_in_blocks_is_the_same_tree(monkeypatch, shrinkage):
    random = np.random.default_rng(0)
    columns = {name: random.choice(LOOKALIKES, 300).tolist() for name in LOOKALIKES}
    tree = Learner(make_table(columns), "gini", {"pruning": "none", "shrinkage": shrinkage}).fit()
    text = write_document(tree)
    monkeypatch.setattr(document, "_BLOCK_BYTES", 300)
    assert len(tree) > 20
    assert write_document(read_document(text)) == text


def test_the_entropies_of_a_large_table_are_those_of_its_rows():
    counts = np.random.default_rng(0).integers(3, size=(1201, 1000)).astype(float)
    assert entropy(counts).tolist() == [entropy(row) for row in counts]

"""The check that a tree, once fetched and imported, is the same tree."""

import numpy as np

from gaintree.tree import predict, predict_values
from tests.export.probes import probe_cells

ORIGIN = ("id", "run_id", "dataset_id")
MOST_PROBED_NODES = 2000


def without_origin(document):
    return {name: value for name, value in document.items() if name not in ORIGIN}


def check_import(client, tree_id):
    """The copy has the same document, and answers the same on each side of every split."""
    document = client.get(f"/v1/trees/{tree_id}")
    answer = client.post("/v1/trees", data=document.data)
    assert answer.status_code == 201, answer.text
    assert without_origin(client.get(answer.location).json) == without_origin(document.json)
    tree, copy = map(client.application.extensions["backend"].trees.parsed, (tree_id, answer.json["id"]))
    if len(tree) <= MOST_PROBED_NODES:
        answers, cells = predict_values if tree.estimates else predict, probe_cells(tree)
        np.testing.assert_equal(answers(copy, cells), answers(tree, cells))

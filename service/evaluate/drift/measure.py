"""The drift document: which tested attributes have moved from training, and how the predictions have."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import Refusal
from ...learn import sample_of
from ...prose import join_words
from ...tree import Tree
from ..training_data import TrainingData, count_training_rows
from .attributes import AttributeDrift
from .predictions import compare_predictions
from .profile import profile_training
from .without_profile import NOTE, compare_with_nodes

Document = dict[str, Any]

LEVEL = 0.03
"""The chance that any attribute is named on fresh rows from the same source, at most."""
MAX_ROWS = 250_000
"""More are measured on a sample."""
_FEW_ROWS = 50


def measure_drift(
    tree: Tree, cells: np.ndarray, training: TrainingData | None = None, absent: Collection[str] = ()
) -> Document:
    """`cells` has the rows as the tree reads them. `absent` names the columns that they lacked.

    Only a tree without a profile needs its `training` data.
    """
    rows, training_rows = cells.shape[1], count_training_rows(tree, training)
    if not rows:
        raise Refusal("no_rows", "There are no rows to compare with the training rows. Send some.")
    sample = cells if rows <= MAX_ROWS else cells.take(sample_of(rows, MAX_ROWS), axis=1)
    attributes = [
        AttributeDrift.of(attribute, line, LEVEL / (2 * len(tree.inputs)))
        for attribute, line in zip(tree.inputs, sample, strict=True)
    ]
    for drift in attributes:
        if drift.attribute.name in absent:
            drift.note("absent", "is not among the columns, so the tree cannot predict these rows")
    if profile := _find_profile(tree, training):
        for drift, line in zip(attributes, cells, strict=True):
            drift.compare_profile(profile["attributes"][drift.attribute.name], line)
    else:
        compare_with_nodes(tree, sample, attributes, training, training_rows)
    attributes.sort(key=lambda drift: (not drift.drifted, -(1 if drift.distance is None else drift.distance)))
    predictions = compare_predictions(tree, sample, profile, training_rows)
    return {
        "rows": rows,
        "sampled_rows": sample.shape[1],
        "training_rows": training_rows,
        "drifted": [drift.attribute.name for drift in attributes if drift.drifted],
        "attributes": [drift.as_json() for drift in attributes],
        "predictions": predictions,
        "summary": _summarize(attributes, predictions, rows, is_partial=not profile),
        "note": None if profile else NOTE,
    }


def drift_bytes(cells: np.ndarray) -> int:
    """About how much memory `measure_drift` needs beside these cells."""
    inputs, rows = cells.shape
    return min(rows, MAX_ROWS) * (16 * inputs + 64) + 16 * rows


def _find_profile(tree: Tree, training: TrainingData | None) -> Mapping[str, Any] | None:
    if tree.training:
        return tree.training
    table = training.load() if training else None
    return None if table is None else profile_training(tree, table)


def _summarize(
    attributes: Sequence[AttributeDrift], predictions: Document, rows: int, is_partial: bool
) -> str:
    drifted = [drift for drift in attributes if drift.drifted]
    if not attributes:
        sentences = ["The tree tests no attribute, so none can drift."]
    elif drifted:
        names = join_words(repr(drift.attribute.name) for drift in drifted)
        sentences = [f"{names} {'has' if len(drifted) == 1 else 'have'} drifted."]
    elif is_partial:
        sentences = ["No attribute has clearly drifted, though this tree allows only a partial check."]
    elif rows < _FEW_ROWS:
        sentences = ["No attribute has clearly drifted, though so few rows could show only a large change."]
    else:
        sentences = ["No attribute that the tree tests has drifted."]
    moved_on = [drift for drift in attributes if drift.change == "moved_on"]
    sentences += [str(drift.message) for drift in [*drifted[:2], *moved_on[:1]]]
    if drifted or predictions["drifted"]:
        sentences.append(predictions["message"])
    return " ".join(sentences)

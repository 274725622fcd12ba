"""How the rows of a file differ from a tree's training rows."""

from typing import BinaryIO

from .. import memory
from ..evaluate import TrainingData, drift_bytes, measure_drift
from ..store.job_datasets import describe
from ..store.models import Dataset
from ..table import ReadOptions, read_present
from . import trees
from .backend import Backend, Document
from .rows import load_table


def measure_file(backend: Backend, reference: str, file: BinaryIO, options: ReadOptions) -> Document:
    tree_id, tree = trees.load(backend, reference)
    cells, absent = read_present(file, options, backend.limits, tree.inputs, tree.conventions)
    training = None if tree.training else _training_data(backend, tree_id)
    memory.charge(drift_bytes(cells))
    return {"tree_id": tree_id, **measure_drift(tree, cells, training, absent)}


def _training_data(backend: Backend, tree_id: str) -> TrainingData | None:
    """None for an imported tree."""
    dataset_id = trees.read_entry(backend, tree_id).dataset_id
    with backend.read() as session:
        dataset = session.get(Dataset, dataset_id) if dataset_id else None
    if dataset is None:
        return None
    return TrainingData(
        describe(dataset), lambda: None if dataset.rows_erased else load_table(backend, dataset.id)
    )

"""The work of one evaluation: load the table and the trees, and score them."""

import time
from collections.abc import Callable
from functools import partial

from sqlalchemy import select

from ..evaluate import EvaluatedTree, TrainingData, evaluate_trees
from ..learn import Cancelled
from ..store.engine.database import Database
from ..store.job_datasets import describe
from ..store.models import Dataset, Evaluation, StoredTree
from ..store.queries import Conflict, NotFound
from ..table import Table
from ..tree import read_document
from .outages import retrying
from .results import EvaluationOutcome, queued_seconds


class EvaluationExecution:
    """One thread calls `execute`; another may read `progress` and `cancel`."""

    def __init__(
        self, evaluation: Evaluation, database: Database, load_table: Callable[[str], Table], threads: int
    ) -> None:
        self.evaluation = evaluation
        self.database = database
        self.load_table = load_table
        self.threads = threads
        self.progress = 0.0
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def execute(self) -> EvaluationOutcome:
        evaluation, started = self.evaluation, time.perf_counter()
        table = self.load_table(evaluation.dataset_id)
        trees = [
            retrying(self._load_tree, tree_id, label)
            for tree_id, label in zip(evaluation.tree_ids, evaluation.labels, strict=True)
        ]
        document, curves = evaluate_trees(
            trees, table, evaluation.metric, evaluation.rope, self.threads, self._advance
        )
        timing = {
            "queued_seconds": queued_seconds(evaluation),
            "evaluation_seconds": time.perf_counter() - started,
        }
        return EvaluationOutcome(document, curves, timing)

    def _load_tree(self, tree_id: str, label: str) -> EvaluatedTree:
        with self.database.read() as session:
            query = select(StoredTree.document, StoredTree.dataset_id).where(StoredTree.id == tree_id)
            if (stored := session.execute(query).first()) is None:
                raise NotFound("tree", tree_id, "It was deleted while the evaluation waited.")
            dataset = session.get(Dataset, stored.dataset_id) if stored.dataset_id else None
        training_data = None  # for an imported tree
        if dataset:
            training_data = TrainingData(describe(dataset), partial(self._training_table, dataset))
        return EvaluatedTree(tree_id, read_document(stored.document), label, training_data)

    def _training_table(self, dataset: Dataset) -> Table | None:
        try:
            return None if dataset.rows_erased else self.load_table(dataset.id)
        except (Conflict, NotFound):  # erased or deleted just now
            return None

    def _advance(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.progress = min(share, 0.99)

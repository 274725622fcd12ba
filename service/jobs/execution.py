"""The work of one run: load the table, build the tree, validate, and warn of what is amiss."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..errors import Refusal
from ..evaluate import Validation, evaluate_tree, find_warnings, new_curves, profile_training, validate
from ..learn import Cancelled, Learner, built_with
from ..store.models import Run, new_id
from ..table import Table
from ..tree import write_document
from .results import RunResult, queued_seconds

_MAX_DOCUMENT_BYTES = 500 << 20
"""PostgreSQL sends a value as hexadecimal text, and refuses a gigabyte of that."""
_FEW_CELLS = 2_000
"""With fewer, threads only take turns at the GIL."""


def validation_fits(validation: Mapping[str, Any] | None) -> int:
    """The trees that a run builds besides its own, which is also the one that a test dataset tests."""
    if not validation or validation.get("test_dataset_id"):
        return 0
    return validation.get("folds", 1) * validation.get("repeats", 1)


class RunExecution:
    """One thread calls `execute`; another may read `progress` and `cancel`."""

    def __init__(self, run: Run, load_table: Callable[[str], Table], threads: int) -> None:
        self.run = run
        self.load_table = load_table
        self.threads = threads
        self.learner: Learner | None = None
        self.validated = 0.0
        self.cancelled = False

    @property
    def progress(self) -> float:
        fits = validation_fits(self.run.validation)
        built = self.learner.progress if self.learner else 0.0
        return min((built + fits * self.validated) / (1 + fits), 0.99)

    def cancel(self) -> None:
        self.cancelled = True
        if self.learner:
            self.learner.cancel()

    def execute(self) -> RunResult:
        run, table = self.run, self.load_table(self.run.dataset_id)
        threads = self.threads if table.rows * len(table.columns) > _FEW_CELLS else 1
        started = time.perf_counter()
        self.learner = Learner(table, run.criterion, run.options)
        if self.cancelled:
            raise Cancelled
        tree = self.learner.fit(threads=threads)
        build_seconds = time.perf_counter() - started
        timing = {
            "queued_seconds": queued_seconds(run),
            "build_seconds": build_seconds,
            "validation_seconds": None,
        }

        tree_id, versions = new_id(), built_with(run.criterion)
        tree = replace(tree, built_with=versions, training=profile_training(tree, table))
        document = write_document(tree, id=tree_id, run_id=run.id, dataset_id=run.dataset_id)
        if len(document) > _MAX_DOCUMENT_BYTES:
            raise Refusal(
                "tree_too_large",
                f"The tree has {len(tree):,} nodes, and its document is past the {_MAX_DOCUMENT_BYTES >> 20} "
                "MiB that can be stored. Raise min_cases, or set max_depth or max_leaves.",
            )

        validation = Validation(**run.validation) if run.validation else None
        metrics, curves = None, new_curves(table)
        if validation:
            test_table = self.load_table(run.test_dataset_id) if run.test_dataset_id else None
            started = time.perf_counter()
            if test_table is None:
                metrics = validate(self.learner, table, validation, threads, self._advance, curves)
            else:
                metrics = evaluate_tree(tree, table, test_table, build_seconds, curves)
            timing["validation_seconds"] = time.perf_counter() - started
        warnings = find_warnings(tree, table, validation, metrics)
        return RunResult(
            tree_id, tree.summary, document, metrics, timing, warnings, curves.write(), versions, table.task
        )

    def _advance(self, share: float) -> None:
        self.validated = share

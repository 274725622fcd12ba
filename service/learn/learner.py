"""The way in: from a table, a criterion and options to trees."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..table import Table
from ..threads import thread_map
from ..tree import Tree
from .builder.builder import Progress, TreeBuilder
from .data.matrix import encode
from .data.samples import training_samples
from .options import Options, check_options, columns_in_use
from .params import make_params
from .pruning.cost_complexity import list_complexities, prune_by_complexity
from .pruning.max_leaves import prune_to_leaves
from .scoring.registry import AUTO, find_criterion
from .selection import auto
from .selection.auto import Configuration
from .selection.inner_cv import inner_cv
from .shrinkage import shrunk_probabilities


class Cancelled(Exception):
    pass


class Learner:
    """Builds trees from a table's rows, all or some. Any number of threads may call it.

    `options` holds what was asked for. The defaults, or `auto`, settle the rest.
    """

    def __init__(self, table: Table, criterion: str, options: Mapping[str, Any]) -> None:
        check_options(options, {each.name: each.type for each in table.columns}, table.target, table.classes)
        self.progress = 0.0
        """How far the fit on all rows has come, from 0 to 1."""
        self._table, self._cancelled = table, False
        self._asked, self._given = Configuration(criterion, Options(**options)), options
        columns = columns_in_use(table, self._asked.options)
        self._attributes = [column.attribute for column in columns]
        self._matrix = encode(table, columns)

    def cancel(self) -> None:
        """Make every fit, running or yet to come, raise Cancelled."""
        self._cancelled = True

    def fit(self, rows: np.ndarray | None = None, threads: int = 1) -> Tree:
        """A tree of these rows, in which no other row has any part."""
        config, selection = self._asked, None
        if config.criterion == AUTO:
            config, selection = self._choose_for_auto(rows, threads)
        on_progress = self._advance if rows is None else self._check_cancelled
        return replace(self._fit(config, rows, threads, on_progress), selection=selection)

    def _fit(
        self, config: Configuration, rows: np.ndarray | None, threads: int, on_progress: Progress
    ) -> Tree:
        table, (criterion, options) = self._table, config
        if options.pruning == "cost_complexity" and options.complexity is None:
            options = replace(options, complexity=self._choose_complexity(config, rows, threads))
        samples = training_samples(table, options, rows)
        params = make_params(self._matrix, samples, find_criterion(criterion), options)
        nodes = TreeBuilder(self._matrix, params, samples, on_progress).build(threads)
        tree = Tree(
            nodes, self._attributes, table.target, table.classes, table.conventions, criterion, vars(options)
        )
        return _post_prune(tree, options)

    def _choose_for_auto(self, rows: np.ndarray | None, threads: int) -> tuple[Configuration, dict[str, Any]]:
        candidates = auto.list_candidates(self._given, self._matrix)

        def fit_each(rows: np.ndarray, threads: int) -> Iterator[Tree]:
            fit = partial(self._fit, rows=rows, threads=1, on_progress=self._check_cancelled)
            return thread_map(fit, candidates, threads)

        samples = training_samples(self._table, candidates[0].options, rows).subsample(auto.MAX_ROWS)
        scores = inner_cv(self._table, samples, fit_each, threads)
        return candidates[scores.winner if scores else 0], auto.describe_choice(candidates, scores)

    def _choose_complexity(self, config: Configuration, rows: np.ndarray | None, threads: int) -> float:
        criterion, options = config
        samples = training_samples(self._table, options, rows)
        complexities = list_complexities(len(samples.packed))
        unpruned = Configuration(criterion, replace(options, pruning="none", max_leaves=None))

        def prune_each_way(rows: np.ndarray, threads: int) -> Iterator[Tree]:
            tree = self._fit(unpruned, rows, threads, self._check_cancelled)
            return (_post_prune(tree, replace(options, complexity=each)) for each in complexities)

        scores = inner_cv(self._table, samples, prune_each_way, threads)
        return complexities[scores.most_accurate if scores else 0]

    def _check_cancelled(self, share: float) -> None:
        if self._cancelled:
            raise Cancelled

    def _advance(self, share: float) -> None:
        self._check_cancelled(share)
        self.progress = min(1.0, self.progress + share)


def _post_prune(tree: Tree, options: Options) -> Tree:
    if options.complexity is not None:
        tree = prune_by_complexity(tree, options.complexity)
    if options.max_leaves is not None:
        tree = prune_to_leaves(tree, options.max_leaves)
    if options.shrinkage:
        tree = replace(tree, adjusted_probabilities=shrunk_probabilities(tree, options.shrinkage, None))
    return tree

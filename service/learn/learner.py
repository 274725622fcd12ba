"""The way in: from a table, a criterion and options to trees."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..table import Table
from ..tree import Tree
from .builder.builder import Progress, TreeBuilder
from .data.matrix import encode
from .data.samples import training_samples
from .options import Configuration, Options, check_options, columns_in_use, with_defaults
from .params import make_params
from .pruning.post_pruning import post_prune
from .regression.estimates import with_estimates
from .regression.intervals import with_intervals
from .regression.smoothing import Smoother
from .scoring.registry import AUTO, find_criterion
from .selection import auto
from .selection.complexity import choose_complexity
from .selection.ids import find_ids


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
        self._asked = Configuration(criterion, Options(**with_defaults(options, table.task)))
        self._given = options
        columns = columns_in_use(table, self._asked.options)
        self._ids = find_ids(columns) if criterion == AUTO else []
        columns = [column for column in columns if column.name not in self._ids]
        self._attributes = [column.attribute for column in columns]
        self._matrix = encode(table, columns)

    def cancel(self) -> None:
        """Make every fit, running or yet to come, raise Cancelled."""
        self._cancelled = True

    def fit(self, rows: np.ndarray | None = None, threads: int = 1) -> Tree:
        """A tree of these rows, in which no other row's target has any part."""
        config, selection = self._asked, None
        fit = partial(self._fit, Smoother(self._table, self._matrix, self._attributes))
        if config.criterion == AUTO:
            config, selection = auto.choose(self._table, self._given, self._ids, rows, fit, threads)
        tree = fit(config, rows, threads, self._advance if rows is None else None)
        if tree.estimates:
            settled = Configuration(tree.criterion, Options(**tree.options))
            tree = with_intervals(tree, self._table, settled, rows, fit, threads)
        return replace(tree, selection=selection)

    def _fit(
        self,
        smoother: Smoother,
        config: Configuration,
        rows: np.ndarray | None,
        threads: int,
        on_progress: Progress | None = None,
    ) -> Tree:
        table, (criterion, options) = self._table, config
        if options.pruning == "cost_complexity" and options.complexity is None:
            complexity = choose_complexity(table, config, rows, partial(self._fit, smoother), threads)
            options = replace(options, complexity=complexity)
        samples = training_samples(table, options, rows)
        table = smoother.smooth(samples, options, self._check_cancelled)
        params = make_params(table, self._matrix, samples, find_criterion(criterion, table.task), options)
        builder = TreeBuilder(self._matrix, params, samples, on_progress or self._check_cancelled)
        nodes = builder.build(threads)
        tree = Tree(
            nodes, self._attributes, table.target, table.classes, table.conventions, criterion, vars(options)
        )
        return post_prune(with_estimates(tree) if params.regression else tree, options, samples.class_weights)

    def _check_cancelled(self, share: float) -> None:
        if self._cancelled:
            raise Cancelled

    def _advance(self, share: float) -> None:
        self._check_cancelled(share)
        self.progress = min(1.0, self.progress + share)

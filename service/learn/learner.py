"""The way in: from a table, a criterion and options to trees."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..table import Column, Table
from ..tree import Tree
from . import shrink
from .builder import Build
from .data import lay_out
from .options import Options, check_options
from .registry import find_criterion
from .rules import make_rules
from .weights import training_rows


class Cancelled(Exception):
    pass


def columns_in_use(table: Table, options: Options) -> list[Column]:
    unused = {table.target, options.weight_column, *options.ignore}
    return [column for column in table.columns if column.name not in unused]


class Learner:
    """Builds trees from a table's rows, all or some. Any number of threads may call it."""

    def __init__(self, table: Table, criterion: str, options: Mapping[str, Any]) -> None:
        check_options(
            options, {column.name: column.type for column in table.columns}, table.target, table.classes
        )
        self.table, self.criterion, self.options = table, criterion, Options(**options)
        self.progress = 0.0
        self._cancelled = False
        columns = columns_in_use(table, self.options)
        self._attributes = [column.attribute for column in columns]
        self._data = lay_out(table, columns)

    def cancel(self) -> None:
        self._cancelled = True

    def fit(self, rows: np.ndarray | None = None, threads: int = 1) -> Tree:
        def watch(share: float) -> None:
            if self._cancelled:
                raise Cancelled
            if rows is None:
                self.progress = min(1.0, self.progress + share)

        return self._build(
            "gain_ratio" if self.criterion == "auto" else self.criterion, self.options, rows, threads, watch
        )

    def _build(
        self,
        criterion: str,
        options: Options,
        rows: np.ndarray | None,
        threads: int,
        watch: Callable[[float], None],
    ) -> Tree:
        table, training = self.table, training_rows(self.table, options, rows)
        rules = make_rules(self._data, training, find_criterion(criterion), options)
        nodes = Build(self._data, rules, training, options.pruning == "error_based", threads, watch).run()
        tree = Tree(
            nodes, self._attributes, table.target, table.classes, table.conventions, criterion, vars(options)
        )
        if options.pruning == "cost_complexity":
            tree = shrink.by_complexity(tree, options.complexity or 0)
        return tree if options.max_leaves is None else shrink.to_leaves(tree, options.max_leaves)

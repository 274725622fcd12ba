"""The way in: from a table, a criterion and options to trees."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..table import Column, Table
from ..tree import Tree
from . import auto, shrink
from .auto import Recipe
from .builder import Build
from .contest import hold_contest
from .data import lay_out
from .options import Options, check_options
from .registry import AUTO, find_criterion
from .rules import make_rules
from .weights import training_rows


class Cancelled(Exception):
    pass


def columns_in_use(table: Table, options: Options) -> list[Column]:
    unused = {table.target, options.weight_column, *options.ignore}
    return [column for column in table.columns if column.name not in unused]


class Learner:
    """Builds trees from a table's rows, all or some. Any number of threads may call it.

    `options` holds what was asked for. The defaults, or `auto`, settle the rest.
    """

    def __init__(self, table: Table, criterion: str, options: Mapping[str, Any]) -> None:
        check_options(options, {each.name: each.type for each in table.columns}, table.target, table.classes)
        self.progress = 0.0
        """How far the fit on all rows has come, from 0 to 1."""
        self._table, self._cancelled, self._auto = table, False, criterion == AUTO
        columns = columns_in_use(table, Options(**options))
        self._attributes = [column.attribute for column in columns]
        self._data = lay_out(table, columns)
        self._recipes = (
            auto.list_recipes(options, self._data) if self._auto else [Recipe(criterion, Options(**options))]
        )

    def cancel(self) -> None:
        """Make every fit, running or yet to come, raise Cancelled."""
        self._cancelled = True

    def fit(self, rows: np.ndarray | None = None, threads: int = 1) -> Tree:
        """A tree of these rows, in which no other row has any part."""
        watch = self._advance if rows is None else self._check
        if not self._auto:
            return self._fit(self._recipes[0], rows, threads, watch)
        training = training_rows(self._table, self._recipes[0].options, rows).sample(auto.MOST_ROWS)
        entrants = [partial(self._fit_alone, recipe) for recipe in self._recipes]
        results = hold_contest(self._table, training, entrants, threads)
        tree = self._fit(self._recipes[results.winner if results else 0], rows, threads, watch)
        return replace(tree, selection=auto.describe_choice(self._recipes, results))

    def _fit_alone(self, recipe: Recipe, rows: np.ndarray) -> list[Tree]:
        return [self._fit(recipe, rows, 1, self._check)]

    def _fit(
        self, recipe: Recipe, rows: np.ndarray | None, threads: int, watch: Callable[[float], None]
    ) -> Tree:
        table, (criterion, options) = self._table, recipe
        if options.pruning == "cost_complexity" and options.complexity is None:
            options = replace(options, complexity=self._choose_complexity(recipe, rows, threads))
        training = training_rows(table, options, rows)
        rules = make_rules(self._data, training, find_criterion(criterion), options)
        nodes = Build(self._data, rules, training, watch).run(threads)
        tree = Tree(
            nodes, self._attributes, table.target, table.classes, table.conventions, criterion, vars(options)
        )
        return _shrunk(tree, options)

    def _choose_complexity(self, recipe: Recipe, rows: np.ndarray | None, threads: int) -> float:
        training = training_rows(self._table, recipe.options, rows)
        strengths = shrink.list_complexities(len(training.members))
        unpruned = Recipe(recipe.criterion, replace(recipe.options, pruning="none", max_leaves=None))

        def prune_each_way(rows: np.ndarray) -> Iterator[Tree]:
            (tree,) = self._fit_alone(unpruned, rows)
            return (_shrunk(tree, replace(recipe.options, complexity=strength)) for strength in strengths)

        results = hold_contest(self._table, training, [prune_each_way], threads)
        return strengths[results.best if results else 0]

    def _check(self, share: float) -> None:
        if self._cancelled:
            raise Cancelled

    def _advance(self, share: float) -> None:
        self._check(share)
        self.progress = min(1.0, self.progress + share)


def _shrunk(tree: Tree, options: Options) -> Tree:
    if options.complexity is not None:
        tree = shrink.by_complexity(tree, options.complexity)
    return tree if options.max_leaves is None else shrink.to_leaves(tree, options.max_leaves)

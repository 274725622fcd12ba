"""Trials of drift and of evaluations, which the tests make briefly and the benchmarks in full."""

from dataclasses import replace

import numpy as np

from gaintree.evaluate import EvaluatedTree, evaluate_trees, measure_drift, profile_training
from gaintree.learn import Learner
from gaintree.table import Table
from gaintree.table.encode import encode_numbers

from .tables import HALVES, make_table, mirrored_columns

NUMBERS = ["minutes", "balance", "calls", "refund", "age"]
UNITS = [60, 1 / 60, 1000, 1 / 100, 2.2, 1 / 1.61]
"""Factors such as those between minutes and seconds, or kilometres and miles."""
_TOWNS = np.array([f"town {number}" for number in range(500)])


def customers(rows, seed):
    """Columns of many shapes: skewed, centred, whole, mostly zero, partly missing, and with rare values."""
    random = np.random.default_rng([seed, rows])
    minutes, balance = random.lognormal(5, 0.6, rows).round(1), random.normal(0, 50, rows).round(2)
    calls, plan = random.poisson(2, rows), random.choice(["basic", "plus", "pro"], rows, p=[0.6, 0.3, 0.1])
    refund = (random.random(rows) < 0.1) * random.lognormal(3, 0.3, rows).round(2)
    age = np.where(random.random(rows) < 0.2, np.nan, random.integers(18, 80, rows))
    risk = 2 * np.log(minutes / 150) + balance / 60 + 0.4 * calls + refund / 15 + (plan == "pro") - 2.5
    return {
        "minutes": minutes,
        "balance": balance,
        "calls": calls,
        "refund": refund,
        "age": age,
        "plan": plan,
        "town": _TOWNS[random.zipf(1.5, rows) % len(_TOWNS)],
        "churn": np.where(risk + random.logistic(size=rows) > 0, "yes", "no"),
    }


def quantity_table(columns):
    """As `make_table`, but the last column is a quantity."""
    *_, target = columns
    others = make_table(columns | {target: np.zeros(len(columns[target]), int)}).columns[:-1]
    return Table([*others, encode_numbers(target, np.asarray(columns[target], float))], target)


def profiled_tree(table, criterion="gain_ratio", **options):
    tree = Learner(table, criterion, options).fit()
    return replace(tree, training=profile_training(tree, table))


def customer_tree(rows, seed):
    """Unpruned, so that it tests most columns, some of them only deep down."""
    return profiled_tree(make_table(customers(rows, seed)), pruning="none", categorical_splits="grouped")


def drift_of(tree, columns, **arguments):
    return measure_drift(tree, make_table(columns).cells(tree.inputs), **arguments)


def is_flagged(drift):
    return bool(drift["drifted"]) or drift["predictions"]["drifted"]


def changes_named(tree, columns):
    """For each change of one tested column: the change, and whether just that column is named."""
    cells = make_table(columns).cells(tree.inputs)
    for index, attribute in enumerate(tree.inputs):
        for factor in [np.nan, *(UNITS if attribute.name in NUMBERS else ())]:
            changed = cells.copy()
            changed[index] *= factor
            yield (attribute.name, factor), measure_drift(tree, changed)["drifted"]


def equal_trees(task):
    """Two trees that are equally good by construction: each is the other, on the other of the HALVES."""
    table = mirrored_table(1000, 0, task)
    tree = Learner(table, "auto", {"ignore": HALVES[1]}).fit()
    mirrored = replace(tree, attributes=[table.by_name[name].attribute for name in HALVES[1]])
    return [EvaluatedTree(name, each, name) for name, each in (("a", tree), ("b", mirrored))]


def mirrored_table(rows, seed, task):
    columns = mirrored_columns(rows, seed)
    if task == "classification":
        return make_table(columns)
    return quantity_table(
        columns | {"y": columns["y"] + np.random.default_rng([seed, 1]).normal(0, 0.3, rows)}
    )


def names_a_winner(trees, table, metric):
    return evaluate_trees(trees, table, metric).document["pairs"][0]["verdict"].endswith("better")

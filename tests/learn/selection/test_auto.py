"""`auto` chooses on the training rows alone, and says what it chose."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings

from gaintree.learn import Learner
from gaintree.table import Table
from tests.learn.tables import outline, random_table, tables
from tests.support.tables import make_table


@settings(max_examples=15)
@given(table=tables)
def test_the_tree_is_the_ordinary_one_of_what_was_chosen(table):
    tree = Learner(table, "auto", {}).fit()
    chosen = tree.selection["chosen"]
    assert outline(tree) == outline(Learner(table, chosen["criterion"], chosen["options"]).fit())


def test_what_the_request_gave_stands_in_every_candidate():
    given = {"min_cases": 7, "confidence": 0.3, "max_depth": 2}
    tree = Learner(random_table(0, 300, [30, -5], missing=0.1), "auto", given).fit()
    assert given.items() <= tree.options.items()
    assert [
        (each["options"]["min_cases"], each["options"]["confidence"]) for each in tree.selection["tried"]
    ] == [(7, 0.3)] * 3


def test_other_rows_have_no_part_in_the_choice_and_nor_have_threads():
    table, rows = random_table(1, 400, [30, -5, 200], missing=0.1), np.arange(300)
    flipped = replace(table.columns[-1], codes=table.labels ^ (np.arange(400) >= 300))
    tree = Learner(table, "auto", {}).fit(rows)
    other = Learner(Table([*table.columns[:-1], flipped], "y"), "auto", {}).fit(rows, threads=3)
    assert (outline(tree), tree.selection) == (outline(other), other.selection)


def test_noise_gets_a_far_smaller_tree_than_by_default():
    random = np.random.default_rng(0)
    noise = {f"x{index}": random.choice(list("pqrs"), 2000) for index in range(8)}
    table = make_table(noise | {"y": random.choice(["a", "b"], 2000)})
    assert 10 * Learner(table, "auto", {}).fit().leaves < Learner(table, "gain_ratio", {}).fit().leaves

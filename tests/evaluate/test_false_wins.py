from gaintree.evaluate import Entry, Outcome, Source, Validation, compare, validate
from gaintree.learn import Learner
from gaintree.table import make_table
from tests.support.tables import HALVES, mirrored_columns


def verdict(seed):
    table, entries = make_table(mirrored_columns(200, seed)), []
    for half in HALVES:
        metrics = validate(Learner(table, "gain_ratio", {"ignore": half}), table, Validation())
        outcome = Outcome.of(metrics, "accuracy")
        entries.append(
            Entry(half[0], Source("d", None, "y", []), "gain_ratio", {"ignore": half}, {}, outcome)
        )
    return compare(entries)["pairs"][0]["verdict"]


def test_settings_that_are_equal_by_construction_seldom_win():
    wins = sum(verdict(seed).endswith("_better") for seed in range(200))

    assert 0 < wins <= 16  # 10 are expected at a level of 0.05, give or take 3

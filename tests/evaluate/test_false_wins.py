from gaintree.evaluate import ComparedRun, DatasetSummary, FoldScores, Validation, compare, validate
from gaintree.learn import Learner
from tests.support.tables import HALVES, make_table, mirrored_columns


def verdict(seed):
    table, entries = make_table(mirrored_columns(200, seed)), []
    for half in HALVES:
        metrics = validate(Learner(table, "gain_ratio", {"ignore": half}), table, Validation())
        outcome = FoldScores.of(metrics, "accuracy")
        entries.append(
            ComparedRun(
                half[0], DatasetSummary("d", None, "y", []), "gain_ratio", {"ignore": half}, {}, outcome
            )
        )
    return compare(entries)["pairs"][0]["verdict"]


def test_settings_that_are_equal_by_construction_seldom_win():
    wins = sum(verdict(seed).endswith("_better") for seed in range(200))

    assert 0 < wins <= 16  # 10 are expected at a level of 0.05, give or take 3

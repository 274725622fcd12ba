import numpy as np
import pytest

from gaintree.evaluate import Validation, validate
from gaintree.evaluate.classification.metrics import CLASS_METRICS
from gaintree.evaluate.classification.scoring import score_tree
from gaintree.evaluate.held_out import HeldOut
from gaintree.evaluate.jackknife import GROUPS
from gaintree.evaluate.tasks import Classes, new_report
from gaintree.learn import Learner
from tests.support.tables import make_table, mirrored_columns


def metrics_of(columns, **settings):
    table, validation = make_table(columns), Validation(**settings)
    return validate(Learner(table, "gain_ratio", validation.restrict({})), table, validation)


def test_each_unit_is_left_out_once_as_if_its_rows_had_not_been_tested():
    random = np.random.default_rng(0)
    truth, weights, units = random.integers(3, size=300), random.random(300), np.arange(300) % 12
    numbers = [None if row % 7 == 0 else label + random.normal() for row, label in enumerate(truth)]
    table = make_table({"x": numbers, "z": truth + random.normal(size=300), "y": truth})
    tree = Learner(table, "gain_ratio", {}).fit()
    cells = table.cells(tree.inputs, np.arange(300))

    report, test = new_report(table, Classes.of(table), 1, {}), HeldOut(table, np.arange(300), cells, weights)
    left_out = report.score(tree, 0, 300, test, units).scores.without_groups

    masks = [units != unit for unit in range(12)]
    rescored = [score_tree(tree, cells[:, kept], truth[kept], weights[None, kept], 3)[1][0] for kept in masks]
    for metric in CLASS_METRICS.values():
        assert sorted(metric.formula(left_out)) == pytest.approx(sorted(map(metric.formula, rescored)))


def test_leaving_out_one_of_two_folds_gives_the_other():
    metrics = metrics_of(mirrored_columns(101, 0), folds=2)

    for name in CLASS_METRICS:
        assert metrics["jackknife"][name] == pytest.approx([fold[name] for fold in metrics["folds"]][::-1])


@pytest.mark.parametrize(
    ("settings", "parts"),
    [({"holdout": 0.5}, GROUPS), ({"holdout": 0.05}, 10), ({"holdout": 0.3, "group_by": "site"}, 6)],
)
def test_a_single_fold_is_parted_by_rows_or_by_whole_groups(settings, parts):
    jackknife = metrics_of({"site": np.arange(200) // 10, **mirrored_columns(200, 0)}, **settings)[
        "jackknife"
    ]

    assert len(jackknife["roc_auc"]) == len(jackknife["baseline"]["accuracy"]) == parts

from gaintree.web.charts import curves
from gaintree.web.charts.kinds import Ranks
from gaintree.web.charts.scale import linear, sizes


def test_an_axis_has_round_ticks_even_when_all_values_are_equal():
    assert linear([0.681, 0.758]).ticks == [0.68, 0.7, 0.72, 0.74, 0.76]
    assert linear([1.0, 1.0]).ticks[-1] == 1
    assert linear([0, 0]).ticks[0] == 0


def test_labels_tell_ticks_apart_at_any_size():
    assert linear([1e9 - 1, 1e9 + 1]).labels[:2] == ["999,999,999.0", "999,999,999.5"]
    assert linear([0.681, 0.758], is_share=True).labels[0] == "68%"
    assert len(set(linear([1e-12, 5e-12]).labels)) == 5
    assert sizes(25_000).labels[-2:] == ["10,000", "100,000"]


def test_the_diagram_joins_only_the_longest_stretches_within_the_critical_difference():
    assert Ranks("", "", "abcd", [1.9, 2.0, 2.9, 3.2], 1.25).cliques == [(1.9, 2.9), (2.0, 3.2)]
    assert Ranks("", "", "ab", [1.0, 3.0], 1.25).cliques == []


def test_the_errors_of_two_trees_share_a_scale():
    def off_by(error):
        bins = [{"low": -error, "high": error, "rows": 9}]
        groups = [{"predicted": 1, "actual": 2, "actual_range": [0, 3]}]
        return {"task": "regression", "residuals": bins, "actual_against_predicted": groups}

    _, good, bad = curves.draw([("good", off_by(1)), ("bad", off_by(100))])
    assert good.across.scale.ticks == bad.across.scale.ticks

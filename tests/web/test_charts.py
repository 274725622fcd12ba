from gaintree.web.charts import cliques, scale


def test_an_axis_has_round_ticks_even_when_all_values_are_equal():
    assert scale([0.681, 0.758]).ticks == [0.68, 0.7, 0.72, 0.74, 0.76]
    assert scale([1.0, 1.0]).ticks[-1] == 1


def test_the_diagram_joins_only_the_longest_stretches_within_the_critical_difference():
    assert cliques([1.9, 2.0, 2.9, 3.2], 1.25) == [(1.9, 2.9), (2.0, 3.2)]
    assert cliques([1.0, 3.0], 1.25) == []

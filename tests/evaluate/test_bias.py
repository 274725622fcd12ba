import numpy as np
import pytest

from gaintree import learn
from gaintree.errors import Refusal
from gaintree.evaluate import bias, probe_bias
from tests.support.tables import make_table


def weak_signal(rows, agreement=0.6):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=rows)
    hints = np.where(random.random(rows) < agreement, labels, 1 - labels)
    return {"hint": [f"h{hint}" for hint in hints], "y": labels}


def test_gain_is_misled_by_many_values_and_the_corrected_criteria_are_not():
    probe = probe_bias(make_table(weak_signal(400)))
    two, _, hundred, all_different = probe["noise"]

    assert [kind["values"] for kind in probe["noise"]] == [2, 10, 100, 400]
    assert max(two["wins"].values()) < 0.05
    assert hundred["wins"]["information_gain"] == all_different["wins"]["information_gain"] == 1
    assert hundred["wins"]["mdl"] == hundred["wins"]["v_per_value"] == 0
    assert hundred["wins"]["chi_square"] < 0.05
    assert "with 100 values under information_gain" in probe["summary"]


def test_drawn_counts_win_as_often_as_real_noise_columns_do():
    columns, random = weak_signal(300, agreement=0.62), np.random.default_rng(1)
    noise = {f"n{trial}": [f"v{value}" for value in random.integers(10, size=300)] for trial in range(500)}
    scores = learn.score_attributes(make_table(noise | columns))["information_gain"]
    expected = np.mean(scores[:-1] > scores[-1])

    assert 0.1 < expected < 0.9
    wins = probe_bias(make_table(columns), trials=500)["noise"][1]["wins"]
    assert wins["information_gain"] == pytest.approx(expected, abs=0.08)


def test_the_seed_settles_the_result():
    table = make_table(weak_signal(100))

    assert probe_bias(table, seed=1) == probe_bias(table, seed=1)
    assert probe_bias(table, seed=1)["noise"] != probe_bias(table, seed=2)["noise"]


def test_a_large_table_is_sampled(monkeypatch):
    monkeypatch.setattr(bias, "MAX_CELLS", 5000)
    probe = probe_bias(make_table(weak_signal(10_000)), trials=5)

    assert (probe["rows"], probe["sampled_rows"], probe["noise"][-1]["values"]) == (10_000, 2500, 2500)


def test_an_id_can_be_left_out_of_the_real_attributes():
    table = make_table({"id": [f"r{row}" for row in range(100)], **weak_signal(100)})

    assert probe_bias(table)["best_real"]["information_gain"]["attribute"] == "id"
    assert probe_bias(table, ignore=["id"])["best_real"]["information_gain"]["attribute"] == "hint"
    with pytest.raises(Refusal, match="no column 'ID'"):
        probe_bias(table, ignore=["ID"])

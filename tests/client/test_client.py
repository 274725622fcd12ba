"""Datasets, builds, comparisons, evaluations, aliases and what they look like."""

import datetime
import io
import pickle
import re
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from gaintree_client import Client, GaintreeError, GaintreeWarning
from tests.support.relay import lose_answer
from tests.support.tables import TENNIS, noisy_csv

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::gaintree_client.GaintreeWarning")]

HOSTILE = "<script>\x1b[2J&"


@pytest.fixture(scope="module")
def dataset(client, customers):
    return client.upload(customers())


@pytest.fixture(scope="module")
def good(client, dataset):
    return client.build(dataset, "gain_ratio")


@pytest.fixture(scope="module")
def weak(client, dataset):
    return client.build(dataset, "gain_ratio", max_depth=1)


@pytest.fixture(scope="module")
def fresh(client, customers):
    return client.upload(customers(seed=1))


def test_keywords_go_to_the_options_the_validation_and_the_labels(client, customers, name):
    frame = customers().assign(churn=lambda frame: (frame["churn"] == "yes").astype(int))
    costs = {np.int64(1): np.float64(10)}
    tree = client.build(
        client.upload(frame),
        costs=costs,
        class_weights=pd.Series({0: 1, 1: 2}),
        ignore="plan",
        max_depth=np.int64(2),
        folds=3,
        name=name,
        tags={"a": "b"},
    )
    run = tree.run
    assert {"costs": {"1": 10}, "ignore": ["plan"], "max_depth": 2}.items() <= run.options.items()
    assert (run.criterion, run.validation["folds"], run.name, run.tags) == ("auto", 3, name, {"a": "b"})
    assert tree.metrics["roc_auc"] > 0.7
    assert run.curves(1)["class"] == "1"
    assert list(client.trees(name=name)) == [tree]
    assert run.relabel(name=None).name is None


def test_a_problem_document_becomes_an_exception(client, dataset):
    with pytest.raises(GaintreeError, match="Did you mean 'max_depth'") as raised:
        client.build(dataset, max_dept=2)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.detail) == (422, error.problem["detail"])
    assert str(error).endswith(f"({error.code})")
    assert "request_id" in error.problem


def test_warnings_point_at_the_callers_line(client, dataset):
    with pytest.warns(GaintreeWarning) as caught:
        client.build(dataset, "gini", max_depth=0)
    assert ("single_leaf", __file__) in [(each.message.code, each.filename) for each in caught]
    with pytest.warns(GaintreeWarning, match="rows_without_target"):
        client.upload([{"x": 1, "y": "a"}, {"x": 2, "y": None}, {"x": 3, "y": "b"}], target="y")


def test_a_job_can_be_left_waited_for_and_cancelled(client):
    run = client.start_run(client.upload(noisy_csv(20_000)), repeats=50)
    with pytest.raises(TimeoutError, match=run.id):
        run.wait(timeout=0.05)
    run.cancel()
    with pytest.raises(GaintreeError, match="cancelled"):
        run.wait()


def test_a_terminal_gets_a_progress_bar_and_an_interrupt_cancels_the_run(service, keys, name, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            super().write(text)
            if "Building" in text:
                raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with Client(service.url, keys["api_keys"]) as client:
        with pytest.raises(KeyboardInterrupt):
            client.build(client.upload(noisy_csv(20_000)), repeats=50, name=name)
        assert [run.status for run in client.runs(name=name)] == ["cancelled"]
    assert re.search(r"\rBuilding \[[#.]+\] \d+% \d+ s *\r +\r$", terminal.getvalue())


def test_lists_follow_their_pages_and_items_fetch_what_they_lack(client, good, fresh, name, monkeypatch):
    made = [client.upload(TENNIS, tags={"set": name}) for _ in range(5)]
    monkeypatch.setattr("gaintree_client.client._LARGEST_PAGE", 2)
    assert list(client.datasets(tag=f"set:{name}", limit=9)) == made[::-1]
    assert list(client.datasets(tag=f"set:{name}", limit=3)) == made[:1:-1]
    client.evaluate(good, fresh, name=name)
    [listed] = client.evaluations(name=name)
    assert listed.results[0]["tree_id"] == listed["tree_ids"][0] == good.id
    with pytest.raises(AttributeError, match="Evaluation has no field 'reslts'"):
        _ = listed.reslts
    assert "gain_ratio" in [criterion["name"] for criterion in client.criteria()]


def test_a_version_adds_rows_and_keeps_the_targets_type(client, customers, tmp_path):
    frames = [
        customers(100, seed).assign(churn=lambda frame: frame["churn"].astype("category")) for seed in (0, 1)
    ]
    parent = client.upload(frames[0])
    version = parent.new_version(frames[1], keep_last=150)
    assert (version.rows, version.parent_id) == (150, parent.id)
    assert version.fingerprint == client.upload(pd.concat(frames).tail(150)).fingerprint
    assert client.build(version, validation=None).predict(frames[1])["class"].dtype == "category"
    assert version.new_version(target="minutes", task="regression").task == "regression"

    version.download(tmp_path / "rows.parquet")
    assert client.upload(tmp_path / "rows.parquet").fingerprint == version.fingerprint
    version.erase_rows()
    assert version.rows_erased
    with pytest.raises(GaintreeError, match="cascade=true"):
        version.delete()
    version.delete(cascade=True)
    assert list(client.datasets(parent_id=parent)) == []
    assert list(client.datasets(created_before=datetime.date(2000, 1, 1))) == []


def test_a_comparison_shows_as_its_table(client, dataset, fresh, good, weak):
    comparison = client.compare(
        [dataset, fresh.id], "gini", grid={"max_depth": [1, 5]}, folds=3, metric="kappa"
    )
    assert (comparison.metric, len(comparison.runs)) == ("kappa", 4)
    for shown in (repr(comparison), comparison._repr_html_()):
        assert all(
            word in shown
            for word in ["mean rank", "recommended", *(run["tree_id"] for run in comparison.runs)]
        )
    [pair] = client.compare_runs([good, weak.run]).pairs
    assert (pair["a"], pair["verdict"]) == (good.run_id, "a_better")


def test_an_evaluation_reads_new_rows_as_the_tree_was_trained(client):
    rows = "code,y,other\n" + "1.10,a,0\n1.1,b,0\n" * 20
    tree = client.build(client.upload(rows.encode(), target="y", categorical="code"), "gini")
    evaluation = client.evaluate(tree, rows.encode())
    assert evaluation.results[0]["metrics"]["accuracy"] == 1
    assert evaluation.curves(class_="a")["class"] == "a"
    assert evaluation.summary in repr(evaluation)


def test_drift_names_the_column_that_changed(good, customers):
    assert good.drift(customers(seed=2)).drifted == []
    drift = good.drift(customers(seed=2).drop(columns="churn").eval("minutes = minutes * 60"))
    assert drift.drifted == ["minutes"]
    assert re.search(r"^minutes +yes", repr(drift), re.MULTILINE)


def test_a_tree_is_exported_saved_and_imported(client, good, weak, customers, tmp_path):
    assert str(good) == good.export().strip()
    assert "precision" in good.export("rules", class_="yes")
    assert good.diff(weak)["parting_count"] > 0
    good.save(tmp_path / "tree.json")
    for form in (good, good.document, tmp_path / "tree.json"):
        copy = client.import_tree(form)
        assert (copy != good, copy.metrics) == (True, None)
        assert copy.predict(customers()).equals(good.predict(customers()))
        copy.delete()


def test_a_pickled_tree_takes_its_key_from_the_process_that_loads_it(good, keys, customers, monkeypatch):
    pickled = pickle.dumps(good)
    assert keys["api_keys"].encode() not in pickled
    monkeypatch.setenv("GAINTREE_KEY", keys["predict_keys"])
    assert pickle.loads(pickled).predict(customers()).equals(good.predict(customers()))


def test_only_a_better_challenger_is_promoted(client, dataset, fresh, good, weak, name):
    def challenge(tree, rows=fresh):
        promotion = client.promote(tree, name, rows)
        return bool(promotion), promotion.reason, client.alias(name).tree

    assert challenge(weak) == (True, "first", weak)
    assert challenge(good, dataset) == (False, "training_rows", weak)
    assert challenge(good) == (True, "better", good)
    assert challenge(weak) == (False, "worse", good)
    assert challenge(weak, dataset) == (False, "training_rows", good)
    assert challenge(good) == (False, "equivalent", good)
    assert client.rollback(f"@{name}").tree == weak
    assert [move["tree_id"] for move in client.history(name)] == [weak.id, good.id, weak.id]
    client.alias(name).delete()
    assert name not in [alias.name for alias in client.aliases()]


def test_a_regression_challenger_is_judged_by_a_metric_where_less_is_better(client, customers, name):
    def bills(seed):
        return customers(seed=seed).eval("bill = minutes / 3 + calls")

    dataset = client.upload(bills(0), task="regression")
    client.set_alias(name, client.build(dataset, "variance", max_depth=1, validation=None))
    challenger = client.build(dataset, "variance", validation=None)
    promotion = client.promote(challenger, name, bills(1), metric="mae")
    assert promotion.reason == "better"
    assert "rmse" in repr(promotion)
    assert f"the challenger is {challenger.id}" in repr(promotion)
    assert "variance_ratio" in repr(client.compare(dataset, folds=2)) + repr(dataset.gains())
    assert "minutes" in challenger._repr_svg_()
    assert challenger.drift(bills(1)).drifted == []


@pytest.mark.parametrize("has_champion", [True, False])
def test_a_promotion_never_replaces_a_champion_that_it_has_not_met(
    client, relay, relayed, dataset, fresh, good, weak, name, has_champion
):
    rival = client.build(dataset, "gini", validation=None)
    if has_champion:
        client.set_alias(name, weak)
    relay.spoil("PUT /v1/aliases", lambda forward: client.set_alias(name, rival) and forward())
    promotion = relayed.promote(good, name, fresh)
    assert (promotion.promoted, promotion.reason) == (False, "alias_moved")
    assert client.alias(name).tree == rival


def test_a_promotion_and_a_rollback_whose_answers_are_lost_happen_once(
    relay, relayed, fresh, good, weak, name
):
    for tree in (good, weak):
        relayed.set_alias(name, tree)
    relay.spoil("PUT /v1/aliases", lose_answer)
    assert relayed.promote(good, name, fresh).promoted
    relay.spoil("POST /v1/aliases", lose_answer)
    assert relayed.rollback(name).tree == weak
    assert len(relayed.history(name)) == 4


def test_a_predict_key_predicts_through_an_alias(client, service, keys, good, customers, name):
    client.set_alias(f"отток-{name}", good)
    with Client(service.url, keys["predict_keys"]) as scorer:
        assert scorer.predict(f"@отток-{name}", customers()).equals(good.predict(customers()))


@pytest.mark.parametrize("text", ["..", "", "{}/rows", "{}?cascade=true", "{}#", "{}%2Frows"])
def test_a_name_stays_one_part_of_the_path(client, dataset, text):
    with pytest.raises(GaintreeError, match=r"invalid_name|not_found"):
        client.dataset(text.format(dataset.id))


def test_users_text_stays_text_in_a_notebook_and_a_terminal(client):
    frame = pd.DataFrame({HOSTILE: [f"{HOSTILE}a", f"{HOSTILE}b"] * 10})
    frame[f"{HOSTILE}y"] = frame[HOSTILE]
    dataset = client.upload(frame, name=HOSTILE)
    tree = client.build(dataset, "gini", folds=2)
    moved = frame.assign(**{HOSTILE: None})
    comparison = client.compare([dataset, client.upload(frame.head(8))], folds=2)
    for shown in [
        dataset,
        tree,
        dataset.gains(),
        tree.gains(),
        tree.drift(moved),
        comparison,
        client.evaluate(tree, moved),
    ]:
        tags, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.append(tag)
        parser.feed(html := shown._repr_html_())
        assert "script" not in tags
        assert "&lt;script&gt;" in html
        assert "\x1b" not in repr(shown) + str(shown) + html
    with pytest.raises(GaintreeError) as raised:
        tree.predict({"other": 1})
    assert r"<script>\x1b[2J&" in str(raised.value)


def test_a_notebook_shows_the_top_of_a_large_tree(client, good):
    large = client.build(
        client.upload(noisy_csv(5_000)), "gini", pruning="none", threshold_penalty=False, validation=None
    )
    assert f"of its {large.summary['depth']} levels" in large._repr_html_()
    assert 30 < len(ElementTree.fromstring(large._repr_svg_()).findall("{*}g[@transform]")) <= 100
    assert good.export("svg") in good._repr_html_()
    assert "levels" not in good._repr_html_()

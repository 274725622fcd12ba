import json

import numpy as np
import polars as pl
import pytest

from tests.support.service import Service
from tests.support.tables import TENNIS

pytestmark = pytest.mark.slow


def compare(service, body):
    dataset = service.upload(body, name="credit-g")
    experiment = service.submit("experiments", wait=120, dataset_ids=[dataset], validation={"repeats": 10})
    return f"/v1/experiments/{experiment['id']}/comparison"


def without_ids(comparison):
    text = json.dumps(comparison)
    for run in comparison["runs"]:
        for name in ("id", "tree_id", "dataset_id"):
            text = text.replace(run[name], run["label"] if name == "id" else name)
    return text


def test_a_comparison_is_the_same_after_a_restart_and_on_postgresql(reference_data, postgres, tmp_path):
    body = (reference_data / "credit-g.csv").read_bytes()
    with Service(f"sqlite:///{tmp_path}/gaintree.db", workers=2) as service:
        first = service.get(path := compare(service, body))
        service.stop()
        service.start()
        assert service.get(path) == first
        assert without_ids(service.get(compare(service, body))) == without_ids(first)
    with Service(postgres.new_database(), build_threads=1) as service:
        assert without_ids(service.get(compare(service, body))) == without_ids(first)
    assert [run["folds"] for run in first["runs"]] == [100, 100, 100]


def test_with_shuffled_labels_every_criterion_stays_at_chance(reference_data, tmp_path):
    frame = pl.read_csv(reference_data / "letter.csv", n_rows=5000)
    labels = frame.to_series(-1)
    shuffled = frame.with_columns(labels.gather(np.random.default_rng(0).permutation(len(labels))))
    with Service(f"sqlite:///{tmp_path}/gaintree.db") as service:
        dataset = service.upload(shuffled.write_csv().encode())
        options = {"pruning": "none", "threshold_penalty": False}
        experiment = service.submit("experiments", wait=120, dataset_ids=[dataset], options=options)
        runs = service.get(f"/v1/experiments/{experiment['id']}/comparison")["runs"]

    assert all(abs(run["mean"] - 1 / 26) < 0.01 and run["leaves"] > 500 for run in runs)


def test_the_address_of_a_comparison_has_room_for_a_thousand_runs(tmp_path):
    with Service(f"sqlite:///{tmp_path}/gaintree.db") as service:
        run = service.build(service.upload(TENNIS), validation={})
        assert service.get("/v1/comparison", run=[run["id"]] * 1000)["runs"][0]["id"] == run["id"]

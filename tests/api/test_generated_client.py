"""A client that openapi-python-client writes from openapi.yaml makes every call against a real server."""

import importlib
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gaintree.export import FORMATS
from tests.support.service import Service
from tests.support.tables import TENNIS

pytestmark = pytest.mark.slow

SPEC = Path(__file__).parents[2] / "openapi.yaml"
WAIT = "wait=120"


class Generated:
    """Calls the package's operations by their ids, and remembers which."""

    def __init__(self, url):
        self.client = importlib.import_module("generated").Client(url, httpx_args={"trust_env": False})
        self.models = importlib.import_module("generated.models")
        self.File = importlib.import_module("generated.types").File
        paths = yaml.safe_load(SPEC.read_text())["paths"].values()
        operations = [each for path in paths for method, each in path.items() if method != "parameters"]
        self.tags = {each["operationId"]: each["tags"][0] for each in operations}
        self.called = set()

    def __call__(self, operation_id, *path, refused=False, **arguments):
        module = importlib.import_module(f"generated.api.{self.tags[operation_id]}.{operation_id}")
        answer = module.sync_detailed(*path, client=self.client, **arguments)
        assert (answer.status_code >= 400) == refused, answer.content
        if hasattr(answer.parsed, "to_dict"):
            assert fields_of(answer.parsed.to_dict()) == fields_of(json.loads(answer.content))
        self.called.add(operation_id)
        return answer.parsed

    def file(self, content):
        return self.File(io.BytesIO(content), file_name="tennis.csv")


def fields_of(value):
    """A document with only its keys, to show that the client's model lost none."""
    if isinstance(value, list):
        return list(map(fields_of, value))
    return {name: fields_of(inner) for name, inner in value.items()} if isinstance(value, dict) else None


@pytest.fixture
def call(tmp_path, monkeypatch):
    programs = Path(sys.executable).parent
    (tmp_path / "config.yaml").write_text("post_hooks: []")  # they only format the code
    command = [programs / "openapi-python-client", "generate", "--path", SPEC, "--meta", "none"]
    command += ["--config", tmp_path / "config.yaml", "--output-path", tmp_path / "generated"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"})
    assert result.returncode == 0, result.stderr
    # The generator cannot send a body as text/csv, so its client sends CSV as a file.
    assert set(re.findall(r"WARNING.*\n\n(.*)", result.stderr)) <= {"Unsupported content type text/csv"}
    monkeypatch.syspath_prepend(tmp_path)
    with Service(f"sqlite:///{tmp_path}/gaintree.db") as service:
        generated = Generated(service.url)
        with generated.client:
            yield generated


def test_a_generated_client_makes_every_call(call):
    assert call("check_health").status == call("check_readiness").status == "ok"
    assert "gaintree_queue_depth" in call("get_metrics")
    assert "gini" in [criterion.name for criterion in call("list_criteria").items]
    dataset = use_datasets(call)
    run = use_runs(call, dataset)
    use_trees(call, run)
    use_predictions(call, run.tree_id)
    use_a_second_tree(call, run)
    use_regression(call)
    experiment = use_experiments(call, dataset)
    assert call("delete_run", run.id, refused=True).code == "has_dependents"
    call("delete_alias", "live")
    call("delete_run", run.id)
    call("delete_experiment", experiment.id, cascade=True)
    call("erase_rows", dataset.id)
    call("delete_dataset", dataset.id)
    assert call("get_dataset", dataset.id, refused=True).code == "not_found"
    assert call.called == set(call.tags)


def use_datasets(call):
    models = call.models
    dataset = call("create_dataset", body=call.file(TENNIS), tags=["a", "b"], idempotency_key="first")
    rows = call("get_rows", dataset.id).to_dict()["items"]
    others = [
        models.CreateDatasetFilesBody(file=call.file(TENNIS)),
        models.CreateDatasetJsonBody.from_dict({"rows": rows}),
        call.file(call("get_rows_as_csv", dataset.id).encode()),
        call("get_rows_as_parquet", dataset.id),
    ]
    for body in others:
        assert call("create_dataset", body=body, target="play").fingerprint == dataset.fingerprint
    assert len(call("list_datasets").items) == 5
    assert call("create_version", dataset.id, body=call.file(TENNIS), keep_last=20).rows == 20
    assert call("relabel_dataset", dataset.id, body=models.Labels(name="tennis")).name == "tennis"
    assert call("get_dataset", dataset.id).tags == ["a", "b"]
    assert call("get_dataset_gains", dataset.id, precision=3).entropy == 0.94
    assert call("get_bias", dataset.id, trials=2).trials == 2
    return dataset


def use_runs(call, dataset):
    models = call.models
    options = models.Options(min_cases=1, class_weights="balanced")
    body = models.NewRun(dataset_id=dataset.id, criterion="gain_ratio", options=options)
    run = call("create_run", body=body, prefer=WAIT)
    assert run.metrics.by_class["yes"].support > 0
    assert sum(fold.test_rows for fold in run.metrics.folds) == 14
    assert call("relabel_run", run.id, body=models.Labels(tags=["kept"])).tags == ["kept"]
    assert call("get_run", run.id).status == call("cancel_run", run.id).status == "succeeded"
    assert call("list_runs", tag=["kept"]).items[0].metrics.accuracy == run.metrics.accuracy
    assert call("get_curves", run.id).roc[-1].true_positive_rate == 1
    return run


def use_trees(call, run):
    call("put_alias", "live", body=call.models.AliasTarget(tree_id=run.tree_id))
    assert call("get_alias", "live").tree_id == call("list_aliases").items[0].tree_id == run.tree_id
    assert call("list_trees").items[0].run_id == run.id
    assert call("get_tree", "@live").nodes[0].split.attribute == "outlook"
    assert call("get_tree", "@live", if_none_match=f'"{run.tree_id}"') is None
    assert call("get_node_gains", "@live", 0).node == 0
    assert call("get_diff", "@live", run.tree_id).identical
    assert {format.value for format in call.models.ExportTreeFormat} == set(FORMATS)
    for format in call.models.ExportTreeFormat:
        assert "outlook" in call("export_tree", "@live", format_=format)


def use_predictions(call, tree_id):
    models = call.models
    rows = {"rows": [{"outlook": None, "temperature": 70, "humidity": 65, "wind": "no"}]}
    answer = call("predict_rows", tree_id, body=models.PredictRowsJsonBody.from_dict(rows), explain=True)
    assert answer.predictions[0].explanation.paths[0].tests[0].missing
    for body in (call.file(TENNIS), models.PredictRowsFilesBody(file=call.file(TENNIS))):
        assert len(call("predict_rows", tree_id, body=body).predictions) == 14
    as_csv = call("predict_rows_as_csv", tree_id, body=call.file(TENNIS), keep=["play"])
    assert as_csv.startswith("play,class,")


def use_a_second_tree(call, run):
    models = call.models
    copy = call("import_tree", body=call("get_tree", "@live"), name="copy")
    assert call("relabel_tree", copy.id, body=models.Labels(name="kept")).name == "kept"
    assert call("measure_drift", copy.id, body=call.file(TENNIS)).drifted == []

    body = models.NewEvaluation(tree_ids=["@live", copy.id], dataset_id=run.dataset_id)
    evaluation = call("create_evaluation", body=body, prefer=WAIT)
    assert call("get_evaluation", evaluation.id).pairs[0].difference == 0
    assert call("list_evaluations").items[0].id == evaluation.id
    assert call("get_evaluation_curves", evaluation.id, tree_id=copy.id).roc
    assert call("relabel_evaluation", evaluation.id, body=models.Labels(name="week")).name == "week"
    assert call("cancel_evaluation", evaluation.id).status == "succeeded"
    call("delete_evaluation", evaluation.id)

    call("put_alias", "live", body=models.AliasTarget(tree_id=copy.id), if_match="*")
    assert len(call("get_alias_history", "live").items) == 2
    assert call("roll_back_alias", "live", idempotency_key="back").tree_id == run.tree_id
    call("delete_tree", copy.id)


def use_regression(call):
    dataset = call("create_dataset", body=call.file(TENNIS), target="humidity", numeric=["humidity"])
    run = call("create_run", body=call.models.NewRun(dataset_id=dataset.id), prefer=WAIT)
    assert run.metrics.rmse > 0
    assert call("get_tree", run.tree_id).nodes[0].value == pytest.approx(80.3, abs=2)
    assert call("get_node_gains", run.tree_id, 0).variance > 0
    [answer, *_] = call("predict_rows", run.tree_id, body=call.file(TENNIS), explain=True).predictions
    assert answer.interval[0] < answer.value < answer.interval[1]
    call("delete_dataset", dataset.id, cascade=True)


def use_experiments(call, dataset):
    models = call.models
    body = models.NewExperiment(
        dataset_ids=[dataset.id], criteria=["gini"], grid=models.Grid(max_depth=[1, None])
    )
    experiment = call("create_experiment", body=body, prefer=WAIT)
    assert call("relabel_experiment", experiment.id, body=models.Labels(name="depth")).name == "depth"
    assert call("cancel_experiment", experiment.id).status == "succeeded"
    assert call("list_experiments").items[0].id == call("get_experiment", experiment.id).id
    assert len(call("get_experiment_comparison", experiment.id).runs) == 2
    assert len(call("get_comparison", run=experiment.run_ids).runs) == 2
    as_csv = call("get_comparison_as_csv", run=experiment.run_ids)
    assert len(as_csv.splitlines()) == 3
    assert call("get_experiment_comparison_as_csv", experiment.id) == as_csv
    return experiment

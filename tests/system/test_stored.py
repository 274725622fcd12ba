import gzip
import json
import shutil
from pathlib import Path

import pytest
from sqlalchemy import make_url

from tests.support.service import Service
from tests.support.stored import BACK_UP, RESTORE, STORED, ask, run_documented
from tests.support.tables import TENNIS

pytestmark = pytest.mark.slow


def place_of(database_url, tmp_path):
    url = make_url(database_url)
    kind = url.get_backend_name()
    return kind, Path(url.database).parent if kind == "sqlite" else tmp_path


def as_then(now, then):
    """Today's answer without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_then(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return then if isinstance(now, float) and now == pytest.approx(then, rel=1e-12) else now


def check_runs_from_before_curves(service):
    [old] = service.get("/v1/runs", name="mixed")["items"]
    assert old["warnings"] == []
    assert "earlier release" in service.client.get(f"/v1/runs/{old['id']}/curves").json()["detail"]
    assert service.client.get(f"/trees/{old['tree_id']}").status_code == 200

    new = service.build(old["dataset_id"], validation=old["validation"])
    assert service.get(f"/v1/runs/{new['id']}/curves", **{"class": "a"})["roc"]
    both = [old["id"], new["id"]]
    assert len(service.get("/v1/comparison", run=both, metric="log_loss")["pairs"]) == 1
    [left_out] = service.get("/v1/comparison", run=both, metric="brier")["left_out"]
    assert left_out["id"] == old["id"]


@pytest.mark.parametrize("stored", sorted(STORED.glob("*")), ids=lambda folder: folder.name)
def test_what_an_earlier_release_stored_opens_whole(stored, database_url, tmp_path):
    kind, folder = place_of(database_url, tmp_path)
    (folder / "backup").write_bytes(gzip.decompress((stored / kind / "backup.gz").read_bytes()))
    run_documented(RESTORE[kind], database_url, folder)
    with Service(database_url) as service:
        for question, answer in json.loads((stored / kind / "answers.json").read_text()):
            assert as_then(ask(service, question), answer) == answer, question

        if stored.name == "0001":
            check_runs_from_before_curves(service)

        [unfinished] = service.get("/v1/runs", name="unfinished")["items"]
        rebuilt = service.get(f"/v1/trees/{service.ended(unfinished)['tree_id']}")["nodes"]
        kept = service.get("/v1/trees/@mixed")["nodes"]
        assert as_then(rebuilt, kept) == kept

        new = service.build(unfinished["dataset_id"])
        comparison = service.get("/v1/comparison", run=[unfinished["id"], new["id"]])
        assert comparison["differing_options"] == []


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="sqlite3 is not installed")
def test_a_backup_of_a_running_service_restores_to_that_moment(new_database_url, tmp_path):
    url = new_database_url()
    kind, folder = place_of(url, tmp_path)
    with Service(url) as service:
        dataset_id = service.upload(TENNIS)
        kept = service.build(dataset_id)
        tree = service.get(f"/v1/trees/{kept['tree_id']}")
        run_documented(BACK_UP[kind], url, folder)
        service.build(dataset_id)

    url = url if kind == "sqlite" else new_database_url()
    run_documented(RESTORE[kind], url, folder)
    with Service(url) as service:
        assert [run["id"] for run in service.get("/v1/runs")["items"]] == [kept["id"]]
        assert service.get(f"/v1/trees/{kept['tree_id']}") == tree
        assert service.build(dataset_id)["status"] == "succeeded"

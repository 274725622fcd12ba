from tests.api.http.test_access import bearer, every_operation
from tests.support.tables import TENNIS


def test_a_predict_key_may_only_predict_and_check_health(make_client):
    client = make_client(predict_keys=("app",))
    allowed = {
        (method, path)
        for method, path in every_operation(client)
        if client.open(path, method=method, headers=bearer("app")).status_code != 403
    }
    assert {method for method, path in allowed if "predictions" in path} == {"POST", "OPTIONS"}
    predictions = {"/v1/trees/1/predictions", "/v1/trees/1/predictions.csv"}
    assert {path for _, path in allowed} == {"/healthz", "/readyz", *predictions}


def test_a_predict_key_gets_answers_and_a_reason_for_the_rest(client, make_client, build):
    client.put("/v1/aliases/live", json={"tree_id": build()["tree_id"]})
    guarded, url = make_client(predict_keys=("app",)), "/v1/trees/@live/predictions?explain=true"
    assert guarded.post(url, data=TENNIS).status_code == 401
    assert guarded.post(url, data=TENNIS, headers=bearer("app")).json == client.post(url, data=TENNIS).json
    assert guarded.get("/v1/trees/@live", headers=bearer("app")).json["code"] == "predict_only_key"

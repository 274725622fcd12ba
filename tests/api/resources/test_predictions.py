import csv
import gzip
import io

import pytest

from gaintree.usecases import predictions
from tests.support.tables import TENNIS

CSV = {"Accept": "text/csv"}
UNPRUNED = {"min_cases": 1, "pruning": "none"}


@pytest.fixture
def predictor(client, build):
    def predictor(table="tennis", **body):
        url = f"/v1/trees/{build(table, **body)['tree_id']}/predictions"
        return lambda query="", **request: client.post(f"{url}?{query}", **request)

    return predictor


def rows(*outlooks):
    return {"rows": [{"outlook": outlook, "humidity": 90, "wind": "no"} for outlook in outlooks]}


def records(answer):
    assert answer.mimetype == "text/csv", answer.text
    return list(csv.DictReader(io.StringIO(answer.text)))


def test_rows_are_answered_in_order(predictor):
    assert predictor()(json=rows("overcast", "sunny")).json["predictions"] == [
        {"class": "yes", "probabilities": {"no": 0, "yes": 1}},
        {"class": "no", "probabilities": {"no": 1, "yes": 0}},
    ]


def test_an_answer_names_the_tree_behind_an_alias(client, build):
    tree_id = build()["tree_id"]
    client.put("/v1/aliases/live", json={"tree_id": tree_id})
    assert client.post("/v1/trees/@live/predictions", json=rows("sunny")).json["tree_id"] == tree_id


def test_an_unseen_category_gets_the_nodes_proportions_and_a_flag(predictor):
    predict = predictor()
    seen, unseen = predict(json=rows("sunny", "foggy")).json["predictions"]
    assert ("unseen" in seen, unseen["unseen"]) == (False, ["outlook"])
    assert unseen["probabilities"] == pytest.approx({"no": 5 / 14, "yes": 9 / 14})
    assert [row["unseen"] for row in records(predict(json=rows("sunny", "foggy"), headers=CSV))] == [
        "",
        "outlook",
    ]


def test_the_paths_of_a_missing_value_add_up_to_the_prediction(predictor):
    [prediction] = predictor()("explain=true", json=rows(None)).json["predictions"]
    paths = prediction["explanation"]["paths"]
    assert (len(paths), prediction["explanation"]["missing"]) == (3, ["outlook"])
    assert sum(path["weight"] for path in paths) == pytest.approx(1)
    blended = sum(path["weight"] * path["probabilities"]["yes"] for path in paths)
    assert prediction["probabilities"]["yes"] == pytest.approx(blended) == 9 / 14


def test_a_column_that_the_tree_tests_must_be_there(predictor):
    problem = predictor()(json={"rows": [{"outlok": "sunny", "humidity": 1, "wind": "no"}]}).json
    assert (problem["status"], problem["column"]) == (422, "outlook")


def test_a_file_is_taken_in_any_way_that_an_upload_is(predictor):
    predict = predictor()
    as_part = {"file": (io.BytesIO(gzip.compress(TENNIS)), "new.csv.gz")}
    for body in (TENNIS, TENNIS.replace(b",", b";"), as_part):
        answers = predict("keep=play", data=body).json["predictions"]
        assert [each["class"] == each["kept"]["play"] for each in answers] == [True] * 14


def test_csv_keeps_a_column_that_is_called_class_too(predictor):
    table = "id,x,class\n007,1,=a\n008,1,=a\n009,2,b\n010,2,b\n"
    predict = predictor(table, options={**UNPRUNED, "ignore": ["id"]})
    assert records(predict("keep=id,class", data=table, headers=CSV))[0] == {
        "id": "007",
        "kept_class": "'=a",
        "class": "'=a",
        "probability_=a": "1.0",
        "probability_b": "0.0",
        "unseen": "",
    }


@pytest.mark.parametrize("headers", [{}, CSV])
def test_an_answer_sent_in_parts_equals_the_whole(predictor, monkeypatch, headers):
    predict, table = predictor(), TENNIS.replace(b"overcast", b"foggy")
    whole = predict("keep=play", data=table, headers=headers)
    monkeypatch.setattr(predictions, "PART_BYTES", 2000)
    in_parts = predict("keep=play", data=table, headers=headers)
    assert (in_parts.content_length, in_parts.data) == (None, whole.data)


def test_a_tree_of_one_leaf_needs_no_column(predictor):
    answer = predictor(options={"max_depth": 0})(json={"rows": [{}, {"any": 1}]})
    assert [each["class"] for each in answer.json["predictions"]] == ["yes", "yes"]


@pytest.mark.parametrize("body", [{}, {"json": {"rows": []}}, {"json": 7}])
def test_a_body_without_rows_is_refused(predictor, body):
    assert predictor()(**body).status_code == 422


def test_explanations_are_not_dropped_from_csv_in_silence(predictor):
    assert predictor()("explain=true", json=rows("sunny"), headers=CSV).json["option"] == "explain"

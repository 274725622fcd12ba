"""What the pages answer, without a browser."""

import httpx
import pytest

from gaintree.web.datasets import EXAMPLES

pytestmark = pytest.mark.slow

HTML = {"Accept": "text/html"}


def test_every_list_has_words_for_being_empty(service):
    for kind in ["datasets", "runs", "experiments"]:
        assert f"No {kind} yet" in service.client.get(f"/{kind}").text


def test_pages_need_the_same_keys_as_the_api(service):
    with httpx.Client(base_url=service.url, headers=HTML, trust_env=False) as browser:
        refused = browser.get("/")
        assert (refused.status_code, refused.headers["WWW-Authenticate"][:5]) == (401, "Basic")
        assert browser.get("/", auth=("", "read-key")).is_success


def test_pages_may_load_nothing_from_elsewhere_and_run_nothing_inline(service):
    policy = service.client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert {source for rule in policy.split(";") for source in rule.split()[1:]} == {"'none'", "'self'"}


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_fills_the_calculator(service, example):
    text = service.client.get("/", params={"example": example}).text
    table = text.partition("</textarea>")[0].rpartition(">")[2]
    assert "★" in service.client.get(f"/datasets/{service.upload(table)}").text


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/trees/gone", 404, "There is no tree"),
        ("/runs/a%00", 404, "There is no path"),
        ("/runs?statuss=failed", 422, "Did you mean"),
        ("/?example=../README", 422, "Must be one of"),
        ("/comparison", 422, "Tick the runs"),
    ],
)
def test_a_problem_is_a_page_too(service, path, status, message):
    answer = service.client.get(path, headers=HTML)
    assert (answer.status_code, answer.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert message in answer.text


def test_a_tree_of_one_row_has_pages_and_outlives_its_rows(service):
    dataset_id = service.upload("x,y\n1,a\n")
    tree = f"/trees/{service.build(dataset_id)['tree_id']}"
    assert "all its rows have one class" in service.client.get(f"{tree}/nodes/0").text
    assert service.client.get(f"{tree}/nodes/1").status_code == 404
    assert service.client.get(f"/datasets/{dataset_id}/gains.csv").is_success
    service.client.delete(f"/v1/datasets/{dataset_id}/rows")
    assert "100% of 1" in service.client.get(tree).text
    assert "were erased" in service.client.get(f"/datasets/{dataset_id}").text


@pytest.mark.parametrize(
    ("validation", "message"), [(None, "validation"), ({"holdout": 0.5}, "Accuracy against tree size")]
)
def test_an_experiment_without_folds_shows_what_it_can(service, validation, message):
    datasets = [service.upload(f"x,y\n1,a\n2,a\n3,b\n{last},b\n") for last in (4, 5)]
    experiment = service.submit("experiments", 60, dataset_ids=datasets, validation=validation)
    answer = service.client.get(f"/experiments/{experiment['id']}")
    assert answer.is_success
    assert message in answer.text

"""What the pages answer, without a browser."""

import re
from html import unescape

import httpx
import pytest

from gaintree.web.datasets.upload import EXAMPLES
from gaintree.web.lists.views import LISTS
from tests.web.support import HTML, TENNIS, customers, spreadsheet_rows

pytestmark = pytest.mark.slow


def test_pages_need_the_same_keys_as_the_api(service):
    with httpx.Client(base_url=service.url, headers=HTML, trust_env=False) as browser:
        refused = browser.get("/")
        assert (refused.status_code, refused.headers["WWW-Authenticate"][:5]) == (401, "Basic")
        assert "A key is needed" in refused.text
        assert browser.get("/", auth=("", "read-key")).is_success
        assert browser.post("/datasets", data={"table": TENNIS}, auth=("", "read-key")).status_code == 403


@pytest.mark.parametrize("header", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://example.org"}])
def test_a_form_from_another_site_changes_nothing(service, tennis, header):
    dataset = f"/datasets/{tennis['dataset_id']}"
    assert service.client.post(f"{dataset}/rename", data={"name": "x"}, headers=header).status_code == 403
    assert service.get(f"/v1{dataset}")["name"] == "tennis"


@pytest.mark.parametrize("path", ["/", "/nowhere"])
def test_pages_may_load_nothing_from_elsewhere_and_run_nothing_inline(service, path):
    policy = service.client.get(path, headers=HTML).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert {source for rule in policy.split(";") for source in rule.split()[1:]} == {"'none'", "'self'"}


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_is_read_at_once(service, example):
    assert "Check how it was read" in service.client.get("/", params={"example": example}).text


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/trees/gone", 404, "There is no tree"),
        ("/tress", 404, "No page has this address"),
        ("/runs/a%00", 404, "There is no path"),
        ("/runs?statuss=failed", 422, "Did you mean"),
        ("/runs?name=%00", 422, "NUL"),
        ("/?example=../README", 422, "Must be one of"),
        ("/comparison", 422, "Tick the runs"),
        ("/trees", 200, "Trees"),
        ("/datasets?utm_source=mail&sort=", 200, "Datasets"),
    ],
)
def test_every_address_gives_a_page(service, path, status, message):
    answer = service.client.get(path, headers=HTML)
    assert (answer.status_code, answer.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert message in answer.text


def test_the_api_still_answers_a_browser_with_json(service):
    assert service.client.get("/v1/tress", headers=HTML).json()["code"] == "not_found"


def test_every_list_takes_each_of_its_orders_and_is_honest_when_empty(service, churn):
    for kind, listing in LISTS.items():
        for order in listing.orders:
            assert service.client.get(f"/{kind}", params={"sort": order, "limit": 1}).is_success
        assert f"No {kind} match" in service.client.get(f"/{kind}?name=100%25_").text


def test_the_gains_download_has_every_figure_of_the_page(service, tennis):
    rows = spreadsheet_rows(service.client.get(f"/datasets/{tennis['dataset_id']}/gains.csv").content)
    sunny = next(row for row in rows if row["branch"] == "sunny")
    expected = {"information_gain": "0.247", "table_entropy": "0.94", "table_informative_value": "0.06"}
    expected |= {"table_rows": "14", "branch_rows": "5", "branch_count_no": "3", "branch_entropy": "0.971"}
    assert expected.items() <= sunny.items()


def test_the_gains_download_says_where_it_is_cut(service):
    dataset_id = service.upload("key,y\n" + "".join(f"k{row},{'ab'[row % 2]}\n" for row in range(1005)))
    rows = spreadsheet_rows(service.client.get(f"/datasets/{dataset_id}/gains.csv").content)
    assert rows[-1]["branch"] == "(5 rarer values are not listed)"


def test_a_tree_of_one_row_has_pages_and_outlives_its_rows(service):
    dataset_id = service.upload("x,y\n1,a\n")
    tree = f"/trees/{service.build(dataset_id)['tree_id']}"
    assert "all its rows have one class" in service.client.get(f"{tree}/nodes/0").text
    assert service.client.get(f"{tree}/nodes/1").status_code == 404
    assert service.client.get(f"/datasets/{dataset_id}/gains.csv").is_success
    assert "y: <b>a</b>" in service.client.post(f"{tree}/predict").text
    service.client.delete(f"/v1/datasets/{dataset_id}/rows")
    assert "100% of 1" in service.client.get(tree).text
    for path in (f"/datasets/{dataset_id}", f"{tree}/nodes/0"):
        answer = service.client.get(path)
        assert (answer.status_code, "were erased" in answer.text) == (200, True)


@pytest.mark.parametrize(
    ("validation", "message"), [(None, "validation"), ({"holdout": 0.5}, "Accuracy against tree size")]
)
def test_an_experiment_without_folds_shows_what_it_can(service, validation, message):
    datasets = [service.upload(f"x,y\n1,a\n2,a\n3,b\n{last},b\n") for last in (4, 5)]
    experiment = service.submit("experiments", 60, dataset_ids=datasets, validation=validation)
    answer = service.client.get(f"/experiments/{experiment['id']}")
    assert answer.is_success
    assert message in answer.text


@pytest.mark.parametrize("content", [b"[1]", b"x,y", b"{}"])
def test_a_file_that_is_no_tree_is_refused(service, content):
    assert service.client.post("/trees", files={"file": ("tree.json", content)}).status_code == 422


def test_a_deletion_takes_nothing_that_its_confirmation_did_not_name(service):
    run = service.build(service.upload(TENNIS), validation=None)
    answer = service.client.post(f"/datasets/{run['dataset_id']}/delete")
    assert answer.status_code == 409
    assert service.get(f"/v1/runs/{run['id']}")["tree_id"]


def test_a_browser_may_keep_the_scripts_but_no_page(service):
    assert "max-age" in service.client.get("/static/scripts/main.js").headers["Cache-Control"]
    assert "no-cache" in service.client.get("/").headers["Cache-Control"]


def test_a_refusal_has_names_in_place_of_ids(service, churn, prices):
    runs = {"run": [churn.run["id"], prices.run["id"]]}
    answer = service.client.get("/comparison", params=runs, headers=HTML)
    assert 'Run "Good churn" predicts classes and run "Good prices"' in unescape(answer.text)


def test_a_confirmation_names_only_the_experiments_that_would_go(service):
    doomed, other = service.upload(TENNIS), service.upload(TENNIS + "sunny,70,70,no,no\n")
    for name, datasets in {"alone": [doomed], "shared": [doomed, other]}.items():
        service.submit("experiments", 60, name=name, dataset_ids=datasets, criteria=["gini"], validation=None)
    text = unescape(service.client.get(f"/datasets/{doomed}/delete").text)
    assert 'delete the experiment "alone"' in text
    assert "shared" not in text


def test_only_trees_of_the_same_target_are_offered_as_rivals(service, churn, tennis):
    service.client.put("/v1/aliases/rivalled", json={"tree_id": churn.good})
    for path in (f"/trees/{churn.good}/diff", "/aliases/rivalled"):
        text = service.client.get(path).text
        assert (churn.stump in text, tennis["tree_id"] in text) == (True, False)


def test_the_gains_of_a_price_lead_with_a_share_and_have_no_decimals(service, prices):
    text = service.client.get(f"/datasets/{prices.dataset}").text
    assert text.index("Variation explained") < text.index("Variance removed")
    assert re.findall(r"\d,\d{3}\.\d+", text) == []


def test_a_version_links_to_its_parent(service, tennis):
    path = f"/datasets/{tennis['dataset_id']}"
    answer = service.client.post(f"{path}/add", data={"table": TENNIS}, follow_redirects=True)
    assert f'a version of <a href="{path}">tennis</a>' in answer.text


def test_the_file_of_a_refused_evaluation_is_not_kept(service, churn):
    before, form = service.get("/v1/datasets", limit=1), {"tree_ids": churn.good, "metric": "r2"}
    answer = service.client.post("/evaluations", data=form, files={"file": ("new.csv", customers(4))})
    assert (answer.status_code, answer.json()["option"]) == (422, "metric")
    assert service.get("/v1/datasets", limit=1) == before

"""What must hold on every page: access for all, no control that would fail, text that stays text, and fit."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from gaintree.table import write_csv
from gaintree.web.lists.views import LISTS
from tests.export.probes import AWKWARD, awkward_columns
from tests.web.support import UNPRUNED, customers, drop

pytestmark = pytest.mark.slow

NAME = '<img src=x onerror="alert(1)"> & Осадки 🌧️'
# Each list has the same markup in every row, and axe takes long over many.
LIST_PAGES = [f"/{kind}?limit=3" for kind in LISTS]


@pytest.fixture(scope="module")
def pages(service, churn, prices):
    """Those for any key, and those whose whole purpose is to write."""
    experiment = service.submit("experiments", 60, dataset_ids=[churn.dataset, churn.later])
    for tree_id in (prices.stump, prices.good):
        service.client.put("/v1/aliases/prices", json={"tree_id": tree_id})
    dataset, tree = f"/datasets/{churn.dataset}", f"/trees/{churn.good}"
    for_all = [
        *LIST_PAGES,
        *("/?example=restaurants", dataset, f"{tree}?node=0", f"{tree}/nodes/1", f"{tree}/predict"),
        *(f"{tree}/use", f"/trees/{prices.good}/diff?other={prices.stump}", f"/trees/{prices.stump}"),
        *(f"/experiments/{experiment['id']}", f"/evaluations/{churn.evaluation}", "/aliases/prices"),
        *(f"/evaluations/{prices.evaluation}", "/nowhere", f"{tree}/drift"),
    ]
    for_writers = [
        *(f"{dataset}/{action}" for action in ("build", "add", "rename", "delete")),
        *("/trees/import", "/experiments/new", "/evaluations/new"),
        f"/promotion?alias=prices&tree={prices.stump}",
    ]
    return for_all, for_writers


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (page.url, each["id"], each["nodes"][0]["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


def test_axe_finds_no_serious_violation_on_any_page(open_page, pages):
    for_all, for_writers = pages
    page, found = open_page("/", is_tour=True), []
    for path in [*for_writers, *for_all]:
        page.goto(path)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        found += serious_violations(page)
    drop(page, customers(3, minutes_unit=60))
    expect(page.locator(".verdict")).to_be_visible()
    assert [*found, *serious_violations(page)] == []


def test_axe_finds_none_in_the_dark_on_a_phone(open_page, churn):
    page = open_page(f"/trees/{churn.good}", width=360, color_scheme="dark")
    assert serious_violations(page) == []


def test_a_read_key_sees_no_control_that_would_fail(open_page, pages):
    for_all, for_writers = pages
    page = open_page("/", "read-key", is_tour=True)
    only_read = ("/preview", "/predict", "/predictions", "/drift")
    only_write = ("/rename", "/delete", "/build", "/add", "/new", "/import", "/promotion")
    for path in [*for_all, *for_writers]:
        assert page.goto(path).status == (404 if path == "/nowhere" else 200)
        posts = page.eval_on_selector_all(
            "[method=post], [formaction]", "all => all.map(e => e.formAction ?? e.action)"
        )
        links = page.eval_on_selector_all(
            "main a, main form", "all => all.map(e => new URL(e.href ?? e.action).pathname)"
        )
        assert [each for each in posts if not each.endswith(only_read)] == [], path
        assert [each for each in links if each.endswith(only_write)] == [], path


def test_awkward_text_stays_text_and_every_page_fits_a_phone(open_page, service):
    dataset_id = service.upload(write_csv(awkward_columns()), name=NAME, header=True)
    experiment = service.submit("experiments", 60, name=NAME, dataset_ids=[dataset_id], options=UNPRUNED)
    first, second = (service.get(f"/v1/runs/{run_id}")["tree_id"] for run_id in experiment["run_ids"][:2])
    evaluation = service.submit("evaluations", 60, name=NAME, dataset_id=dataset_id, tree_ids=[first, second])
    page, tree = open_page("/", width=360, is_tour=True), f"/trees/{first}"
    for path, texts in {
        "/": [],
        **{f"/{kind}": [NAME] for kind in LISTS if kind != "aliases"},
        f"/experiments/{experiment['id']}": [NAME],
        f"/evaluations/{evaluation['id']}": [NAME],
        f"/datasets/{dataset_id}": AWKWARD[:5] + AWKWARD[6:],
        f"/datasets/{dataset_id}/build": [NAME],
        f"/datasets/{dataset_id}/delete": [NAME],
        tree: [NAME, *AWKWARD[6:]],
        f"{tree}/nodes/1": AWKWARD[6:],
        f"{tree}/predict": [NAME],
        f"{tree}/diff?other={second}": [NAME],
    }.items():
        assert page.goto(path).ok
        content = page.locator("main").text_content()
        assert [text for text in texts if text not in content] == [], path
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path

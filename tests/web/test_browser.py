"""The pages in headless Chromium. Any console error, or request to another host, fails a test."""

import csv
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gaintree.table import write_csv
from tests.export.probes import AWKWARD, awkward_columns

pytestmark = pytest.mark.slow

TENNIS = (Path(__file__).parents[2] / "examples/tennis.csv").read_text()
UNPRUNED = {"min_cases": 1, "pruning": "none"}


@pytest.fixture(scope="module")
def tennis(service):
    return service.build(service.upload(TENNIS, name="tennis"))


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_pasted_table_becomes_a_tree_and_then_a_comparison(open_page):
    page = open_page("/")
    page.get_by_label("Paste a table").fill(TENNIS.replace(",", "\t"))
    page.get_by_label("Decimals").select_option("2")
    press(page, "Calculate gains")
    outlook = page.get_by_role("row", name="outlook").first
    expect(outlook).to_contain_text("★ 0.25")

    press(page, "Build")
    expect(page.locator(".box")).to_have_count(8)
    page.get_by_role("link", name=re.compile("^outlook = sunny: humidity")).click()
    expect(page.locator(".panel")).to_contain_text("Rows where outlook = sunny")
    expect(page.locator(".panel .chosen")).to_contain_text("humidity")

    press(page, "Compare criteria")
    expect(page.locator(".verdict")).to_contain_text("gain_ratio")
    expect(page.locator(".plot .span")).to_have_count(3)
    expect(page.get_by_role("img", name="Accuracy against leaves")).to_be_visible()


def test_an_example_gives_gains_to_any_decimals_to_download_and_to_link_to(open_page):
    page = open_page("/")
    page.get_by_role("link", name="tennis-ru").click()
    press(page, "Calculate gains")
    page.locator("#precision").select_option("5")
    expect(page.locator("#by-attribute")).to_contain_text("★ 0.24675")
    expect(open_page(page.url).locator("#by-attribute")).to_contain_text("★ 0.24675")

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Copy link").click()
    expect(page.get_by_role("link", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url

    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    first = next(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert (first["attribute"], first["information_gain"]) == ("Осадки", "0.24675")
    assert "gain_ratio" in first["best_by"]


def test_pasted_json_is_told_from_its_content(open_page):
    page = open_page("/")
    page.get_by_label("Paste a table").fill('[{"y": "a", "x": 1}, {"y": "b", "x": 2}]')
    page.get_by_label("Column to predict").fill("y")
    press(page, "Calculate gains")
    expect(page.locator("#by-attribute")).to_contain_text("★ 1.000")


def test_a_dropped_file_is_read_at_once(open_page):
    page = open_page("/")
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'days.csv')); return d }",
        TENNIS,
    )
    page.dispatch_event("textarea", "drop", {"dataTransfer": dropped})
    expect(page.get_by_role("heading", level=1)).to_have_text("days")


@pytest.mark.parametrize(
    ("key", "target", "status", "message"),
    [("write-key", "plai", 422, "plai"), ("read-key", "play", 403, "may only read")],
)
def test_a_refusal_is_shown_beside_the_table_which_stays(open_page, errors, key, target, status, message):
    page = open_page("/?example=tennis", key)
    page.get_by_label("Column to predict").fill(target)
    press(page, "Calculate gains")
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.locator("textarea")).to_have_value(TENNIS)
    assert str(status) in errors.pop()


def test_the_tree_is_walked_and_folded_by_keyboard(open_page, tennis):
    page = open_page(f"/trees/{tennis['tree_id']}")
    page.locator(".box").first.focus()
    for key in ["ArrowRight", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".panel h2")).to_have_text("Split on wind")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".box:visible")).to_have_count(6)
    for key in ["Tab", "Space"]:
        page.keyboard.press(key)
    expect(page.locator(".box:visible")).to_have_count(8)
    page.get_by_role("button", name="Close").press("Enter")
    expect(page.locator(".panel")).to_be_hidden()
    expect(page.locator(".box:focus")).to_contain_text("wind")


def test_a_large_tree_comes_in_parts(open_page, service):
    rows = [
        f"k{key:02},{size},{'abcd'[2 * (key % 2) + (key // 2 + size) % 2]}\n"
        for key in range(70)
        for size in (0, 1)
    ]
    dataset_id = service.upload("key,size,y\n" + "".join(rows))
    run = service.build(dataset_id, criterion="information_gain", options=UNPRUNED, validation=None)
    page = open_page(f"/trees/{run['tree_id']}")
    expect(page.locator(".box")).to_have_count(51)
    press(page, "20 more branches")
    expect(page.locator(".box")).to_have_count(71)
    page.locator(".fold").last.click()
    expect(page.locator(".box")).to_have_count(73)


def test_the_form_starts_an_experiment_on_several_datasets(open_page, service, tennis):
    service.upload(TENNIS + "sunny,70,70,no,no\n", name="one more day")
    page = open_page("/experiments")
    page.get_by_label("tennis 14 rows").last.check()
    page.get_by_label("gini").check()
    page.get_by_label("Repeats").fill("1")
    press(page, "Start")
    diagram = page.get_by_role("img", name="Critical-difference diagram")
    expect(diagram).to_contain_text("gini")
    page.get_by_label("Metric").select_option("log_loss")
    press(page, "Show")
    expect(page.locator(".verdict")).to_contain_text("log loss")


def test_ticked_runs_are_compared(open_page, service, tennis):
    service.build(tennis["dataset_id"], options=UNPRUNED)
    page = open_page(f"/runs?dataset_id={tennis['dataset_id']}")
    for box in [page.get_by_role("checkbox").first, page.get_by_role("checkbox").last]:
        box.check()
    press(page, "Compare the ticked runs")
    expect(page.get_by_role("region", name="Runs")).to_contain_text("pruning=none")


def test_progress_is_followed_until_the_run_is_cancelled(open_page, service):
    rows = "".join(f"{row * 7919 % 10007},{row * 104729 % 7}\n" for row in range(50_000))
    run = service.submit(dataset_id=service.upload("x,y\n" + rows), validation={"repeats": 1000})
    listing, page = open_page("/runs"), open_page(f"/runs/{run['id']}")
    row = listing.locator(f"#job-{run['id']}")
    expect(row.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_role("heading", name="cancelled")).to_be_visible()
    expect(row).to_contain_text("cancelled")


@pytest.mark.parametrize("width", [360, 1280])
def test_awkward_text_stays_text_and_every_page_fits(open_page, service, width):
    name = '<img src=x onerror="alert(1)"> & Осадки 🌧️'
    dataset_id = service.upload(write_csv(awkward_columns()), name=name, header=True)
    experiment = service.submit("experiments", 60, name=name, dataset_ids=[dataset_id], options=UNPRUNED)
    tree = f"/trees/{service.get('/v1/runs/' + experiment['run_ids'][0])['tree_id']}"
    page = open_page("/", width=width)
    for path, texts in {
        "/": [],
        "/datasets": [name],
        "/runs": [name],
        "/experiments": [name],
        f"/experiments/{experiment['id']}": [name],
        f"/datasets/{dataset_id}": AWKWARD[:5] + AWKWARD[6:],
        tree: [name, *AWKWARD[6:]],
        f"{tree}/nodes/1": AWKWARD[6:],
    }.items():
        assert page.goto(path).ok
        content = page.locator("main").text_content()
        assert [text for text in texts if text not in content] == []
        assert page.locator("main img, main script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path

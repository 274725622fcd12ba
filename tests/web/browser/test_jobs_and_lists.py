"""Experiments, evaluations and aliases, following a job, and the lists."""

import pytest
from playwright.sync_api import expect

from tests.web.support import TENNIS, UNPRUNED, drop, follow, press, problem

pytestmark = pytest.mark.slow


@pytest.fixture
def long_run(service):
    rows = "".join(f"{row * 7919 % 10007},{row * 104729 % 7}\n" for row in range(50_000))
    run = service.submit(dataset_id=service.upload("x,y\n" + rows), validation={"repeats": 1000})
    yield run
    service.client.delete(f"/v1/runs/{run['id']}")


def test_the_form_starts_an_experiment_on_several_datasets(open_page, service, tennis):
    service.upload(TENNIS + "sunny,70,70,no,no\n", name="one more day")
    page = open_page("/experiments")
    follow(page, "Start an experiment")
    page.locator(f"[value='{tennis['dataset_id']}']").check()
    for criterion in ("Gini", "Gain ratio"):
        page.get_by_label(criterion, exact=True).check()
    press(page, "Start")
    expect(page.get_by_role("img", name="Critical-difference diagram")).to_contain_text("Gini")
    expect(page.locator("main")).not_to_contain_text("gain_ratio")
    page.get_by_label("Metric").select_option("log_loss")
    press(page, "Show")
    expect(page.locator(".verdict")).to_contain_text("log loss")


def test_runs_of_the_sites_defaults_pair_up_and_others_are_run_again(open_page, service):
    dataset_id = service.upload(TENNIS)
    page = open_page(f"/datasets/{dataset_id}/build")
    press(page, "Build")
    press(page, "Compare criteria")
    expect(page.get_by_role("img", name="Accuracy against tree size")).to_be_visible()

    def compare_oldest_with_newest():
        page.goto(f"/runs?dataset_id={dataset_id}")
        for box in (page.get_by_role("checkbox").first, page.get_by_role("checkbox").last):
            box.check()
        press(page, "Compare the ticked runs")

    compare_oldest_with_newest()
    expect(page.locator(".verdict")).to_be_visible()
    service.build(dataset_id, options=UNPRUNED, validation={"folds": 3})
    compare_oldest_with_newest()
    page.get_by_label("3-fold cross-validation").check()
    press(page, "Run again and compare")
    expect(page.get_by_text("On the held-out rows of 3 folds")).to_be_visible()


def test_an_experiment_shows_its_failures_and_their_datasets(open_page, service):
    def weighing(weight, name):
        return service.upload(
            "x,w,y\n" + "".join(f"{row},{weight},{'ab'[row > 5]}\n" for row in range(12)), name=name
        )

    datasets = [weighing(1, "sound"), weighing(2, "sound too"), weighing(-1, "negative weights")]
    experiment = service.submit("experiments", 60, dataset_ids=datasets, options={"weight_column": "w"})
    page = open_page("/experiments", "read-key")
    expect(page.locator(f"#job-{experiment['id']}")).to_contain_text("3 of 9 runs failed")
    page.goto(f"/experiments/{experiment['id']}")
    expect(
        page.get_by_role("region", name="Failed runs").get_by_role("link", name="negative weights")
    ).to_have_count(3)
    expect(page.locator("main")).not_to_contain_text("succeeded")


def test_progress_is_followed_without_losing_the_focus_until_the_run_is_cancelled(open_page, long_run):
    listing, page = open_page("/runs"), open_page(f"/runs/{long_run['id']}")
    row = listing.locator(f"#job-{long_run['id']}")
    expect(row.get_by_role("progressbar")).to_be_visible()
    row.get_by_role("link").first.focus()
    press(page, "Cancel")
    expect(page.get_by_role("heading", name="cancelled")).to_be_visible()
    expect(row).to_contain_text("cancelled")
    expect(row.get_by_role("link").first).to_be_focused()


def test_a_runs_page_says_when_the_service_is_away_and_when_the_run_is_deleted(
    open_page, service, long_run, errors
):
    page = open_page(f"/runs/{long_run['id']}", "read-key")
    expect(page.get_by_role("button")).to_have_count(0)
    page.context.set_offline(True)
    expect(page.locator("#banner")).to_contain_text("cannot be reached")
    expect(page.locator("#progress h2")).to_have_text("Status unknown")
    page.context.set_offline(False)
    service.client.delete(f"/v1/runs/{long_run['id']}")
    expect(problem(page)).to_contain_text("may have been deleted")
    errors[:] = [error for error in errors if "ERR_INTERNET_DISCONNECTED" not in error]


def test_the_better_tree_of_an_evaluation_is_promoted_and_rolled_back(open_page, service, churn):
    service.client.put("/v1/aliases/churn", json={"tree_id": churn.stump})
    page = open_page(f"/trees/{churn.good}/use")
    follow(page, "Evaluate")
    page.get_by_label("Stump churn").check()
    page.get_by_label("Or a stored dataset").select_option(churn.later)
    press(page, "Evaluate")
    expect(page.locator(".verdict")).to_contain_text("Prefer tree A")
    follow(page, "Promote A. Good churn")
    page.get_by_label("Alias, new or in use").fill("churn")
    press(page, "Promote…")
    expect(page.locator(".facts")).to_contain_text("Stump churn")
    press(page, "Promote")
    expect(page.locator(".verdict")).to_contain_text("Good churn")

    left_open = open_page("/aliases/churn")
    press(page, "Roll back")
    expect(page.locator(".verdict")).to_contain_text("Stump churn")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["Rolled back", "Promoted", "Promoted"])
    press(left_open, "Roll back")
    expect(problem(left_open)).to_contain_text("has moved since")


def test_a_tree_is_evaluated_on_a_dropped_file_and_a_slip_leaves_no_dataset(
    open_page, service, churn, tennis
):
    page, before = open_page(f"/evaluations/new?tree={churn.good}"), service.get("/v1/datasets", limit=1)
    expect(page.get_by_label("Tree for tennis")).to_have_count(0)
    drop(page, "plan,minutes\nbasic,90\n")
    press(page, "Evaluate")
    expect(problem(page)).to_contain_text("no column 'churn', which holds the right answers")
    drop(page, "churn,plan,minutes\nyes,basic,lots\nno,plus,few\n")
    press(page, "Evaluate")
    expect(problem(page)).to_contain_text("minutes")
    assert service.get("/v1/datasets", limit=1) == before

    drop(page, "Churn,plan,minutes\nyes,basic,90\nno,plus,5\n", "March.csv")
    press(page, "Evaluate")
    expect(page.locator(".verdict")).to_contain_text("100.0% accuracy")
    expect(page.get_by_role("link", name="March", exact=True)).to_be_visible()


def test_a_list_is_searched_filtered_and_sorted(open_page, service, tennis):
    for name, table in [("Small loans", "x,y\n1,a\n"), ("All LOANS", TENNIS), ("Кредиты", TENNIS)]:
        service.upload(table, name=f"{name} of May")
    page = open_page("/datasets?name=Loans of", "read-key")
    names = page.locator("tbody th")
    expect(names).to_have_text(["All LOANS of May", "Small loans of May"])
    page.get_by_label("Order").select_option(label="Oldest first")
    expect(names).to_have_text(["Small loans of May", "All LOANS of May"])
    page.get_by_label("Search").fill("кредит")
    expect(names).to_have_text(["Кредиты of May"])

    page.goto(f"/runs?dataset_id={tennis['dataset_id']}")
    page.get_by_label("Status").select_option("failed")
    expect(page.locator("#results")).to_contain_text("No runs match")


def test_an_item_is_renamed_and_deleted_after_a_confirmation_that_names_what_goes(open_page, service):
    run = service.build(service.upload(TENNIS, name="draft"), validation=None)
    service.client.put("/v1/aliases/doomed", json={"tree_id": run["tree_id"]})
    page = open_page("/datasets")
    follow(page, "Rename draft")
    page.get_by_label("Name").fill("final")
    page.keyboard.press("Enter")
    follow(page, "Delete final")
    expect(page.locator("main li")).to_have_text(["delete 1 run with its tree", "delete the alias @doomed"])
    press(page, "Delete")
    expect(page.get_by_role("heading", level=1)).to_have_text("Datasets")
    assert service.client.get(f"/v1/runs/{run['id']}").status_code == 404

"""Building a tree, reading it, and predicting with it."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.web.support import UNPRUNED, customers, downloaded, drop, follow, press, problem, spreadsheet_rows

pytestmark = pytest.mark.slow


def unpruned(service, table, criterion="information_gain"):
    run = service.build(service.upload(table), criterion=criterion, options=UNPRUNED, validation=None)
    return f"/trees/{run['tree_id']}"


def test_the_build_form_sets_size_costs_ignored_columns_and_the_test(open_page, service, churn):
    page = open_page(f"/datasets/{churn.dataset}")
    follow(page, "Build a tree")
    page.get_by_label("Most leaves").fill("0")
    page.get_by_label("To miss yes").fill("5")
    page.get_by_role("checkbox", name="plan").check()
    page.get_by_label("Hold out some rows").check()
    press(page, "Build")
    expect(problem(page)).to_contain_text("“Most leaves”: Must be")
    expect(page.get_by_label("Most leaves")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Most leaves").fill("4")
    press(page, "Build")
    expect(page.locator(".verdict")).to_contain_text("Its mistakes cost")
    [run] = service.get("/v1/runs", limit=1)["items"]
    assert run["options"] == {"max_leaves": 4, "costs": {"yes": 5}, "ignore": ["plan"]}
    assert run["validation"]["holdout"] == 0.25

    follow(page, "Build with other choices")
    expect(page.get_by_label("To miss yes")).to_have_value("5")
    expect(page.get_by_label("Percent to hold out")).to_have_value("25")


def test_a_tree_leads_with_its_score_and_has_rules_and_charts_that_download(open_page, churn):
    page, metrics = open_page(f"/trees/{churn.good}", "read-key"), churn.run["metrics"]
    verdict = page.locator(".verdict")
    expect(verdict).to_be_in_viewport()
    expect(verdict).to_contain_text(
        re.compile(f"{metrics['accuracy']:.1%}.*{metrics['baseline']['accuracy']:.1%}")
    )
    expect(page.locator(".matrix td")).to_have_text(
        [str(int(n)) for row in metrics["confusion_matrix"] for n in row]
    )
    expect(page.locator("#rules tbody tr").first).to_contain_text("plan = basic")
    page.get_by_label("Class for the rules").select_option("no")
    expect(page.get_by_role("img", name="ROC curve for “no”")).to_be_visible()

    links = page.get_by_role("link", name="Download SVG").all()
    assert len(links) == 8  # the tree, the matrix, four curves, the importance and the sizes
    for link in links:
        assert ElementTree.fromstring(downloaded(page, link.click)).tag == "{http://www.w3.org/2000/svg}svg"


def test_a_regression_tree_has_its_own_charts_and_predicts_an_interval(open_page, prices):
    page = open_page(f"/trees/{prices.good}", "read-key")
    expect(page.locator(".verdict")).to_contain_text("Always guessing the mean")
    for chart in ("Actual against predicted", "Errors", "Score at each size"):
        expect(page.get_by_role("img", name=chart)).to_be_visible()
    follow(page, "Predict")
    page.get_by_role("textbox", name="area").fill("100")
    page.get_by_role("combobox", name="district").select_option("north")
    expect(page.locator(".verdict")).to_contain_text(
        re.compile(r"price: [23]\d\d,\d{3}\s+Nine such rows in ten")
    )


def test_a_warning_is_in_the_words_of_the_build_form(open_page, service):
    rows = "".join(f"{row % 5},{'pq'[row % 2]},{'ab'[row % 2]}\n" for row in range(200))
    page = open_page("/trees/" + service.build(service.upload("x,leak,y\n" + rows))["tree_id"])
    expect(page.get_by_text("list it under “Columns to ignore”")).to_be_in_viewport()
    follow(page, "Build it again")
    expect(page.get_by_role("checkbox", name="leak gives the answer away")).to_be_visible()


def test_a_row_lights_its_path_and_a_file_comes_back_with_predictions(open_page, churn):
    page = open_page(f"/trees/{churn.good}/predict", "read-key")
    page.get_by_role("textbox", name="minutes").fill("lots")
    press(page, "Predict")
    expect(problem(page)).to_contain_text('"minutes" cannot be "lots". Give a plain number')
    expect(page.get_by_role("textbox", name="minutes")).to_have_attribute("aria-invalid", "true")
    page.get_by_role("textbox", name="minutes").fill("90")
    press(page, "Predict")
    expect(page.locator("#answer")).to_contain_text("Without plan, the answer blends 2 paths")
    page.get_by_role("combobox", name="plan").select_option("basic")
    expect(page.locator(".verdict")).to_contain_text("churn: yes")
    expect(page.locator(".on-path > .node > .leaf b")).to_have_text(["yes"])

    file = "who,minutes,plan\nZoë,90,basic\n=1+1,5,plus\n"
    rows = spreadsheet_rows(downloaded(page, lambda: drop(page, file)))
    assert [(row["who"], row["class"]) for row in rows] == [("Zoë", "yes"), ("'=1+1", "no")]
    drop(page, "minutes\n5\n")
    expect(problem(page)).to_contain_text('No row has the column "plan"')


def test_drift_names_the_column_whose_unit_changed(open_page, churn):
    page = open_page(f"/trees/{churn.good}/drift", "read-key")
    drop(page, customers(3, minutes_unit=60))
    expect(page.locator(".verdict")).to_contain_text("'minutes' has drifted")
    expect(page.get_by_role("row", name="plan")).to_contain_text("No clear change")
    expect(page.get_by_role("img", name="The tree's answers")).to_be_visible()


def test_the_differences_of_two_trees_link_to_their_nodes(open_page, churn):
    page = open_page(f"/trees/{churn.good}/diff", "read-key")
    page.get_by_label("The other tree").select_option(churn.stump)
    page.get_by_label("Rows to try").select_option(churn.later)
    press(page, "Show the differences")
    expect(page.locator(".verdict")).to_contain_text("of 600 rows differently")
    page.get_by_role("region", name="Partings").get_by_role("link").first.click()
    expect(page.locator(".panel h2")).to_be_visible()


def test_a_tree_moves_through_its_document(open_page, churn):
    page = open_page(f"/trees/{churn.good}/use")
    document = downloaded(page, lambda: follow(page, "Download the document"))
    page.goto("/trees/import")
    drop(page, document.decode(), "from staging.json")
    press(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("from staging")
    page.locator(".box").first.click()
    expect(page.locator(".panel")).to_contain_text("This tree was imported")


def test_a_leaf_says_which_of_its_rows_come_from_missing_values(open_page, service):
    page = open_page(unpruned(service, "x,y\n" + "p,a\n" * 3 + "q,b\n" + ",a\n" * 2), "read-key")
    page.get_by_role("link", name="x = q").click()
    expect(page.locator(".panel .notice")).to_have_text(
        "1 training row matches this rule. 2 other rows with missing values are shared among the branches, "
        "and add 0.5 rows here: 2 without x."
    )


def test_a_higher_score_that_is_out_says_why(open_page, service):
    rows = [
        f"{'pqrs'[row % 4]},{'u' if row else 'v'},{'abcd'[row % 4] if row else 'e'}\n" for row in range(40)
    ]
    page = open_page(
        unpruned(service, "broad,rare,y\n" + "".join(rows).replace("q,u,b", "p,u,b", 2), "gain_ratio")
        + "?node=0"
    )
    expect(page.locator(".panel")).to_contain_text("rare scores higher, but is out")
    expect(page.locator(".panel tbody").first).to_contain_text("broad")


def test_a_deep_leaf_stays_in_view_and_in_the_address(open_page, service):
    tree = unpruned(service, "x,y\n" + "".join(f"{row},{'ab'[row % 2]}\n" for row in range(24)))
    page = open_page(f"{tree}?node=44")
    expect(page.locator(".panel h2")).to_be_visible()
    page.locator("#node-46 .box, #node-43 .box").first.click()
    expect(page).not_to_have_url(re.compile("node=44"))
    address = page.url
    follow(page, "The whole gain table →")
    expect(page.get_by_role("heading", name="Gain table")).to_be_visible()
    page.go_back()
    assert page.url == address
    for part in (".panel code", ".box[aria-current]"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_the_tree_is_walked_by_keyboard_and_its_panel_is_one_tab_away(open_page, tennis):
    page = open_page(f"/trees/{tennis['tree_id']}")
    page.locator(".box").first.focus()
    for key in ["ArrowRight", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".panel h2")).to_have_text("Split on wind")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".box:visible")).to_have_count(6)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".box:visible")).to_have_count(8)
    page.keyboard.press("Tab")
    expect(page.locator(".panel")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".panel")).to_be_hidden()
    expect(page.locator(".box:focus")).to_contain_text("wind")


def test_a_slow_answer_shows_progress(open_page, tennis):
    page, held = open_page(f"/trees/{tennis['tree_id']}"), []
    page.route("**/panel", lambda route: held.append(route))
    page.locator(".box").first.click()
    expect(page.get_by_text("Working…")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_text("Working…")).to_be_hidden()


def test_a_large_tree_comes_in_parts(open_page, service):
    rows = [
        f"k{key:02},{size},{'abcd'[2 * (key % 2) + (key // 2 + size) % 2]}\n"
        for key in range(70)
        for size in (0, 1)
    ]
    page = open_page(unpruned(service, "key,size,y\n" + "".join(rows)) + "?node=60")
    expect(page.locator(".box")).to_have_count(52)
    press(page, "20 more branches")
    expect(page.locator(".box")).to_have_count(71)
    page.locator(".fold").last.click()
    expect(page.locator(".box")).to_have_count(73)


def test_on_a_phone_a_rule_has_a_whole_line_and_a_box_shows_the_end_of_a_long_name(open_page, service):
    column = "WEEKLY_MEAN_OF_MEMBERSHIP_DEMAND_2024"
    page = open_page(unpruned(service, f"{column},y\np,a\nq,b\n"), width=360)
    rules, name = page.get_by_role("region", name="Rules").last, page.locator(".box b").first
    assert rules.locator("td.rule").bounding_box()["width"] == pytest.approx(rules.bounding_box()["width"])
    expect(name).to_contain_text("2024")
    for part in (rules, name):
        assert part.evaluate("part => part.scrollWidth <= part.clientWidth")


def test_the_keyboard_alone_goes_from_a_table_to_a_prediction(open_page):
    page = open_page("/")

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(40):
            page.keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {control}")

    tab_to(page.get_by_label("Paste a table"))
    page.keyboard.insert_text(customers(5))
    for role, name in [
        ("button", "Read the table"),
        ("button", "Save and calculate gains"),
        ("link", "Build a tree"),
        ("button", "Build"),
        ("link", "Predict"),
    ]:
        tab_to(page.get_by_role(role, name=name, exact=True))
        page.keyboard.press("Enter")
    tab_to(page.get_by_role("textbox", name="minutes"))
    page.keyboard.type("5\n")
    expect(page.locator(".verdict")).to_contain_text("churn: no")

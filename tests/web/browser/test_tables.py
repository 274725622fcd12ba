"""From a paste or a file to a dataset and its gains."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.web.support import TENNIS, downloaded, drop, follow, paste, press, problem, spreadsheet_rows

pytestmark = pytest.mark.slow

CODES = "risk,zip,grade,note\n" + "".join(
    f"{'low' if row % 3 else 'high'},{10001 + row % 4},{1 + row % 3},n{row % 2}\n" for row in range(12)
)
SAVE = "Save and calculate gains"


def newest(service):
    return service.get("/v1/datasets", limit=1)["items"]


def types(dataset):
    return {column["name"]: column["type"] for column in dataset["columns"]}


def test_a_dropped_file_is_corrected_before_anything_is_stored(open_page, service):
    page, before = open_page("/"), newest(service)
    drop(page, CODES, "loans.csv")
    preview = page.locator("#preview")
    expect(preview).to_contain_text("Numbers: zip, grade.")
    expect(preview.get_by_role("row").nth(1)).to_have_text("high100011n0")
    page.get_by_label("Column to predict").select_option("risk")
    expect(preview).to_contain_text("It predicts risk")
    page.get_by_label("Read grade as").focus()
    page.get_by_label("Read grade as").select_option(label="Categories")
    expect(preview).to_contain_text("Numbers: zip.")
    expect(page.get_by_label("Read grade as")).to_be_focused()
    page.get_by_label("Read note as").select_option(label="Leave out")
    expect(preview).to_contain_text("Will not be saved")
    assert newest(service) == before

    press(page, SAVE)
    expect(page.get_by_role("heading", level=1)).to_have_text("loans")
    [dataset] = newest(service)
    assert (dataset["target"], dataset["parent_id"]) == ("risk", None)
    assert types(dataset) == {"risk": "categorical", "zip": "numeric", "grade": "categorical"}


def test_a_stored_dataset_is_corrected_and_grown_with_no_new_upload(open_page, service):
    first = service.upload(CODES, name="codes")
    page = open_page(f"/datasets/{first}")
    expect(page.get_by_text("Numbers: zip, grade.")).to_be_in_viewport()
    page.get_by_label("Read zip as").select_option(label="Categories")
    page.get_by_label("Column to predict").select_option("risk")
    press(page, "Replace this dataset")
    expect(page.get_by_text("Numbers: grade.")).to_be_visible()
    assert service.client.get(f"/v1/datasets/{first}").status_code == 404

    follow(page, "Add rows")
    page.wait_for_load_state()
    drop(page, CODES)
    press(page, "Save the new version")
    expect(page.get_by_text("24 rows ·")).to_be_visible()


def test_a_read_key_gets_the_gains_of_pasted_json_and_stores_nothing(open_page, service):
    page, before = open_page("/", "read-key"), newest(service)
    paste(page, '[{"y": "a", "x": 1}, {"y": "b", "x": 2}]')
    expect(problem(page)).to_contain_text("with “Column to predict”")
    page.get_by_label("Column to predict").select_option("y")
    press(page, "Calculate gains")
    expect(page.get_by_role("region", name="Gain table")).to_contain_text("★ 1.000")
    assert newest(service) == before


def test_a_refusal_is_in_view_in_the_words_of_the_page_with_its_field_marked(open_page):
    page = open_page("/")
    paste(page, "a,a,y\nx,z,y\n1,2,p\n3,4,q\n")
    expect(problem(page)).to_contain_text("choose “Lines to skip” or “Header row: No”")
    skip = page.get_by_label("Lines to skip")
    expect(skip).to_have_attribute("aria-invalid", "true")
    for part in (problem(page), skip):
        expect(part).to_be_in_viewport(ratio=1)
    skip.fill("1")
    skip.press("Enter")
    expect(page.locator("#preview")).to_contain_text("Numbers: x, z.")
    expect(problem(page)).to_have_count(0)


def test_a_note_is_in_view_with_its_field_marked(open_page):
    page = open_page("/")
    paste(page, "gene,y\nAa,p\naa,q\nAA,p\n")
    expect(page.get_by_text("Choose “Merge upper and lower case: Yes”")).to_be_in_viewport(ratio=1)
    field = page.get_by_label("Merge upper and lower case")
    expect(field).to_have_class("marked")
    field.select_option("true")
    expect(page.get_by_role("region", name="Columns and sample rows")).to_contain_text("1 value")


def test_a_file_that_was_corrected_on_disk_is_asked_for_again(open_page, tmp_path):
    file, page = tmp_path / "days.csv", open_page("/")
    file.write_text("a,a\n1,2\n")
    page.get_by_label("Or drop a file").set_input_files(file)
    expect(problem(page)).to_be_visible()
    file.write_text(TENNIS)
    os.utime(file, (0, 0))
    press(page, "Read the table")
    expect(problem(page)).to_contain_text("Choose it again")
    page.get_by_label("Or drop a file").set_input_files(file)
    expect(page.locator("#preview")).to_contain_text("14 rows")


def test_nothing_is_left_over_from_the_table_before(open_page):
    page = open_page("/?example=tennis")
    drop(page, CODES, "loans.csv")
    expect(page.get_by_label("Name", exact=True)).to_have_value("loans")
    page.get_by_text("Reading options").click()
    page.get_by_label("Encoding").fill("cp1252")
    page.get_by_label("Encoding").press("Enter")
    expect(page.locator("#preview")).to_contain_text("cp1252")
    press(page, SAVE)
    expect(page.get_by_role("heading", level=1)).to_have_text("loans")
    page.go_back()
    paste(page, "café,y\nthé,a\nlait,b\n")
    expect(page.locator("#preview")).to_contain_text("Categories: café")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Pasted table")
    expect(page.get_by_label("Encoding")).to_have_value("")


def test_the_figures_have_the_last_precision_even_if_an_earlier_answer_is_slower(open_page, tennis):
    page, held = open_page(f"/datasets/{tennis['dataset_id']}", "read-key"), []
    page.route(re.compile("precision=[24]"), lambda route: held.append(route))
    for precision in "246":
        page.get_by_label("Decimals").select_option(precision)
    expect(page.locator("#by-attribute")).to_contain_text("★ 0.246750")
    for route in held:
        route.continue_()

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    follow(page, "Copy link")
    expect(page.get_by_role("link", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    first = spreadsheet_rows(downloaded(page, lambda: follow(page, "Download CSV")))[0]
    assert (first["attribute"], first["information_gain"]) == ("outlook", "0.24675")
    expect(page.locator("#by-attribute")).to_contain_text("★ 0.246750")


def test_a_large_tables_figures_follow_its_page_with_the_best_column_and_heaviest_value_first(
    open_page, service
):
    header = ",".join(f"noise{index}" for index in range(298))
    keys = [f"k{row}" if row < 20 else "zebra" for row in range(3400)]
    rows = "".join(f"{'0,' * 298}{key},{'a' if key == 'zebra' else 'b'}\n" for key in keys)
    dataset = "/datasets/" + service.upload(f"{header},key,y\n{rows}")
    assert "Scoring 3,400 rows" in service.client.get(dataset).text
    page = open_page(dataset)
    expect(page.locator("#by-attribute tbody th").first).to_have_text("key")
    expect(page.locator("#by-value .value th").first).to_have_text("zebra")

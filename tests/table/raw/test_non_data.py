"""Lines that hold no data are left out, at upload and among new rows alike."""

import pytest

from tests.table.reading import columns, new_rows, read, warnings

CLEAN = "shop,size,sales,y\nAnn,big,1000,a\nBob,small,200,b\nCy,big,34,a\n"
MARKDOWN = "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines())


@pytest.mark.parametrize(
    "file",
    [
        CLEAN + "Total,,1234,Total\n",
        CLEAN + "TOTAL:,,999,\n\n",
        CLEAN + "Grand Total,all,1234,all\n",
        CLEAN.replace("\n", "\n,,kg,\n", 1),
        CLEAN.replace("\n", "\n-,,-,\n", 1),
        CLEAN.replace("\n", "\n,,(thousands),\n", 1),
        f"```csv\n{CLEAN}```\n",
        f"Here it is, at last:\n\n```\n{CLEAN}```\nAsk, if there is more.\n",
        MARKDOWN.replace("\n", "\n|---|:--|--:|:-:|\n", 1),
        CLEAN.replace(",", " | ").replace("\n", "\n-----+------+-------+---\n", 1),
    ],
)
def test_the_file_reads_as_its_clean_form(file):
    table = read(CLEAN).table
    assert columns(file) == columns(CLEAN)
    assert new_rows(table, file) == new_rows(table, CLEAN)


def test_the_upload_says_what_it_left_out():
    assert warnings(CLEAN + "Total,,1234,Total\n")["totals_row"]["line"] == 5
    assert read(CLEAN + "Total,,1234,Total\n").reading["rows_left_out"] == 1
    assert warnings(MARKDOWN.replace("\n", "\n|-|-|-|-|\n", 1))["rule_left_out"]["line"] == 2


def test_a_whole_record_named_total_is_data():
    file = CLEAN + "Total,big,77,b\n"
    assert columns(file)["shop"][-1] == "Total"
    assert "totals_row" in warnings(file)
    assert new_rows(read(file).table, CLEAN + "Total,,5,\n")[-1] == ["Total", None, 5]


@pytest.mark.parametrize("first", [",,,a", ",,NA,", "Ann,,,", ",,?,"])
def test_a_first_new_row_with_few_values_is_no_row_of_units(first):
    assert len(new_rows(read(CLEAN).table, CLEAN.replace("\n", f"\n{first}\n", 1))) == 4


def test_json_may_be_fenced_too():
    assert columns('```json\n[{"x": 1, "y": "a"}]\n```', target="y") == {"x": [1], "y": ["a"]}


def test_a_fence_inside_a_quoted_cell_is_text():
    assert columns('note,y\n"see\n```\ncode\n```\n",a\nplain,b\n')["y"] == ["a", "b"]

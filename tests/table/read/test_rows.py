"""Reading new rows for a tree."""

import json

import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.table import Limits, ReadOptions, parse_date, read_present
from tests.table.reading import attributes_of, new_cells, new_rows, read, stream

WEATHER = read("sky,wind,y\nsun,1.5,a\nrain,2,b\n").table


def as_json(table, *rows):
    return new_rows(table, json.dumps({"rows": rows}), format="json")


def refused(table, file, **options):
    with pytest.raises(Refusal) as caught:
        new_rows(table, file, **options)
    return caught.value


@pytest.mark.parametrize(
    "file",
    [
        "sky,wind\nsun,3.5\nrain,\n",
        "note,WIND,Sky\nx,3.5,SUN\ny,NA,rain\n",
        "Forecast\n\nsky;wind;note;note\nsun;3,5;;\n;;;\nrain;?;;\n\n",
        ",sky,wind\n0,sun,3.5\n0,rain,\n",
        '{"rows": [{"sky": "sun", "wind": 3.5}, {"sky": "rain", "wind": null}]}',
        '[{"wind": "3,5", "sky": " sun", "more": {"a": 1}}, {"Sky": "Rain"}]',
        '{"sky": "sun", "wind": 3.5}\n{"sky": "rain", "wind": NaN}\n',
    ],
)
def test_order_case_and_extra_columns_do_not_matter(file):
    assert new_rows(WEATHER, file, format="json" if file[0] in "[{" else None) == [
        ["sun", 3.5],
        ["rain", None],
    ]


def test_an_unknown_category_is_unseen():
    assert as_json(WEATHER, {"sky": "teal", "wind": 1}) == [["(unseen)", 1]]


def test_a_row_of_nulls_is_still_a_row():
    assert as_json(WEATHER, {"sky": None, "wind": None}, {}) == [[None, None]] * 2
    assert new_rows(WEATHER, "id,sky,wind\n7,,\n") == [[None, None]]
    assert new_rows(WEATHER, '"sky","wind"\nNA,NA\n\n"sun",1\n\n') == [[None, None], ["sun", 1]]
    for missing in ("?", "NA", "NaN", '""'):
        assert new_rows(read("x,y\n1,a\n").table, f"x\n1\n{missing}\n\n2\n") == [[1], [None], [2]]


@pytest.mark.parametrize("file", ['[{"sky": "sun", "wnid": 1}]', "sky,wnid\nsun,1\n"])
def test_a_column_that_no_row_has_is_refused(file):
    error = refused(WEATHER, file)
    assert (error.code, error.place) == ("missing_column", {"column": "wind"})
    assert "null" in str(error)
    assert '"wnid"' in str(error)


@pytest.mark.parametrize("wind", ['"strong"', "true", "1e999", "[1]"])
def test_what_is_no_number_is_refused_in_a_numeric_column(wind):
    error = refused(
        WEATHER, f'[{{"sky": "sun", "wind": 1}}, {{"sky": "sun", "wind": {wind}}}]', format="json"
    )
    assert (error.place["line"], error.place["column"]) == (2, "wind")


def test_a_row_with_too_many_cells_is_refused():
    assert refused(WEATHER, "sky,wind\nsun,1,5\n").code == "too_many_cells_in_row"


@pytest.mark.parametrize("before", [1, 200_000])
def test_a_row_with_too_few_cells_is_refused(before):
    error = refused(WEATHER, "sky,wind\n" + "sun,1\n" * before + "rain,\n\n2\n")
    assert (error.code, error.place["line"]) == ("short_row", before + 4)


def test_the_types_are_the_datasets():
    table = read("zip,size,y\n01234,1,a\n1234,2,b\n").table
    assert new_rows(table, "zip,size\n1234,007\n") == [["1234", 7]]


def test_a_case_is_ignored_only_when_one_category_fits():
    table = read("vowel,y\nhid,a\nhId,b\nhad,a\n").table
    assert new_rows(table, "vowel\nhId\nHID\nHAD\n") == [["hId"], ["(unseen)"], ["had"]]


def test_a_json_number_or_boolean_matches_the_category_that_reads_as_it():
    table = read("n,flag,y\n1.0,TRUE,a\n2,FALSE,b\n2.50,TRUE,a\n", categorical=["n"]).table
    rows = [{"n": 1, "flag": True}, {"n": 2.0, "flag": False}, {"n": 2.5, "flag": 1}]
    assert as_json(table, *rows) == [["1.0", "TRUE"], ["2", "FALSE"], ["2.50", "(unseen)"]]


def test_text_matches_by_value_only_as_a_whole_number():
    table = read("n,y\n1,a\n1.1,b\n", categorical=["n"]).table
    assert new_rows(table, "n\n1.0\n1.10\n01\n") == [["1"], ["(unseen)"], ["(unseen)"]]


def test_the_datasets_missing_markers_apply():
    table = read("sky,wind,y\nsun,1,a\nnone,-9,b\n", missing=["none", "-9"]).table
    assert as_json(table, {"sky": "sun", "wind": -9}, {"sky": "none", "wind": 2}) == [
        ["sun", None],
        [None, 2],
    ]


def test_the_datasets_decimal_mark_settles_only_what_is_ambiguous():
    table = read("x;y\n1,5;a\n2;b\n").table
    assert new_rows(table, "x\n1,234\n") == [[1.234]]
    assert new_rows(table, "x;id\n1.234;a\n") == [[1234]]
    assert new_rows(table, "x,id\n2.5,a\n") == [[2.5]]
    assert as_json(table, {"x": 1.234}, {"x": "1,234"}) == [[1.234], [1.234]]


@pytest.mark.parametrize(
    ("trained", "file"),
    [
        ("1,5", "x,id\n1.234,a\n"),
        ("1,5", "x;id\n1.234;a\n2.5;b\n"),
        ("1.5", "x;id\n1,234;a\n"),
        ("1.5", "x\tid\n1.234\t2,5\n"),
        ("1", "x;id\n1.234;a\n"),
    ],
)
def test_a_number_that_reads_two_ways_is_refused_if_the_file_speaks_against_the_mark(trained, file):
    error = refused(read(f"x|y\n{trained}|a\n2|b\n").table, file)
    assert (error.code, error.place) == ("ambiguous_number", {"line": 2, "column": "x", "option": "decimal"})


@pytest.mark.parametrize("file", ['x,z,y\n1.234,"2,5",a\n', "x;z;y\n1,234;2.5;a\n"])
def test_a_file_that_is_separated_like_the_datasets_has_its_decimal_mark(file):
    assert new_rows(read(file).table, file) == [[1234, 2.5]]


@pytest.mark.parametrize(("mark", "number"), [(".", 1.234), (",", 1234)])
def test_the_requests_decimal_mark_settles_the_doubt(mark, number):
    assert new_rows(read("x;y\n1,5;a\n2;b\n").table, "x,id\n1.234,a\n", decimal=mark) == [[number]]


def test_an_ambiguous_number_is_refused_if_the_dataset_had_no_mark():
    assert refused(read("x,y\n1,a\n2,b\n").table, "x\n1,234\n").code == "ambiguous_number"


@pytest.mark.parametrize("options", [{}, {"date_format": "DD/MM/YYYY"}])
def test_the_datasets_date_format_settles_only_what_is_ambiguous(options):
    table = read("day,y\n25/03/2024,a\n26/03/2024,b\n", **options).table
    assert new_rows(table, "day\n01/02/2024\n") == [[parse_date("2024-02-01")]]
    error = refused(table, "day\n01/09/2024\n01/13/2024\n")
    assert error.place == {"line": 3, "column": "day", "option": "date_format"}
    assert new_rows(table, "day\n01/13/2024\n", date_format="MM/DD/YYYY") == [[parse_date("2024-01-13")]]
    assert as_json(table, {"day": "2024-01-02"}) == [[parse_date("2024-01-02")]]


def test_a_date_format_that_starts_with_the_year_comes_before_the_common_spellings():
    table = read("day,y\n24/03/05,a\n24/03/06,b\n", date_format="YY/MM/DD").table
    assert new_rows(table, "day\n24/03/05\n2024-03-05\n") == [[parse_date("2024-03-05")]] * 2


@pytest.mark.parametrize("other", ["13/01/2024", "01/13/2024"])
def test_another_row_never_tells_day_from_month(other):
    error = refused(read("day,y\n2024-03-25,a\n").table, f"day\n01/09/2024\n{other}\n")
    assert error.place == {"line": 2, "column": "day", "option": "date_format"}


def test_the_datasets_date_format_comes_before_a_zone_that_it_spells_out():
    file = "day,y\n25/03/2024 14:00 EST,a\n"
    table = read(file, date_format="%d/%m/%Y %H:%M EST").table
    assert new_rows(table, file) == [[table.columns[0].values[0]]]


def test_an_unusual_date_format_carries_over():
    table = read("day,y\n20240325,a\n20240326,b\n", date_format="%Y%m%d").table
    assert as_json(table, {"day": 20240102}) == [[parse_date("2024-01-02")]]


@pytest.mark.parametrize(
    ("file", "ids"),
    [
        ("id,sky,wind\n1.50,sun,1\n7,sun,1\n", ["1.50", "7"]),
        ('[{"id": 7, "sky": "sun", "wind": 1}]', [7]),
        ('[{"id": 7, "sky": "SUN", "wind": 1}, {}]', [7, None]),
        ('[{"id": 9007199254740993, "sky": "SUN", "wind": 1}]', [9007199254740993]),
        ('[{"id": 9223372036854775808, "sky": "sun", "wind": 1}]', [2**63]),
        ('[{"id": true, "sky": "sun", "wind": 1}]', [True]),
    ],
)
def test_kept_columns_come_back_as_sent(file, ids):
    _, kept = new_cells(WEATHER, file, ["id"], format="json" if file[0] == "[" else None)
    assert kept["id"].to_list() == ids


def test_keeping_a_column_that_is_not_there_is_refused():
    assert refused(WEATHER, "sky,wind\nsun,1\n", keep=["id"]).place == {"column": "id", "option": "keep"}


def test_a_key_that_a_row_has_twice_is_refused_as_at_upload():
    assert refused(WEATHER, '[{"sky": "sun", "wind": 1, "wind": 9}]').code == "duplicate_column"


def test_rows_for_drift_may_lack_some_columns_but_not_all():
    table = read("a,b,y\n1,2,x\n3,4,z\n").table
    arguments = ReadOptions(), Limits(), attributes_of(table), table.conventions
    cells, absent = read_present(stream("B,c\n7,8\n"), *arguments)
    np.testing.assert_array_equal(cells, [[np.nan], [7]])
    assert absent == ["a"]
    with pytest.raises(Refusal, match='No row has the column "a"'):
        read_present(stream("c,d\n7,8\n"), *arguments)

"""What each column becomes."""

import unicodedata

import pytest

from gaintree.table import parse_date
from tests.table.reading import columns, new_rows, one_column, read, refusal, warnings

TWENTY = [f"{number}.5" for number in range(20)]


def cells(typed, separator=";", **options):
    return columns(one_column(typed, separator), **options)["x"]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (["12,5", "3"], [12.5, 3]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1 234,5", "1\u00a0234,5", "1\u202f234"], [1234.5, 1234.5, 1234]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["1e3", "-2.5E-1", "+4", ".5"], [1000, -0.25, 4, 0.5]),
        (["1,5e3", "−2,5"], [1500, -2.5]),
        (["1,234", "0,123"], [1.234, 0.123]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["(1,234.50)", "2.5-"], [-1234.5, -2.5]),
        (["１２", " 3 "], [12, 3]),
        (["1e-9", "16777217", "1.7e308", "9007199254740992"], [1e-9, 16777217, 1.7e308, 2**53]),
    ],
)
def test_numbers_are_read_in_every_common_spelling(typed, numbers):
    assert cells(typed) == numbers


@pytest.mark.parametrize(
    ("file", "with_point", "with_comma"),
    [
        ("x;y\n7;a\n1,234;b\n", 1234, 1.234),
        ('x,y\n7,a\n"1,234",b\n', 1234, 1.234),
        ("x;y\n7;a\n1.234;b\n", 1.234, 1234),
    ],
)
def test_a_number_that_reads_two_ways_is_refused_until_decimal_settles_it(file, with_point, with_comma):
    assert refusal(file).place == {"line": 3, "column": "x", "option": "decimal"}
    assert columns(file, decimal=".")["x"] == [7, with_point]
    assert columns(file, decimal=",")["x"] == [7, with_comma]


@pytest.mark.parametrize(
    ("file", "number", "mark"),
    [
        ("x;z;y\n1,234;2,5;a\n", 1.234, ","),
        ("x;z;y\n1,234;2.5;a\n", 1234, "."),
        ("x\tz\ty\n1.234\t2,5\ta\n", 1234, ","),
        ("x,y\n1.234,a\n", 1.234, "."),
    ],
)
def test_the_rest_of_the_file_settles_the_decimal_mark(file, number, mark):
    assert columns(file)["x"] == [number]
    assert read(file).reading["decimal"] == mark


@pytest.mark.parametrize(("separator", "before"), [("\t", 1), ("\t", 5000), ("|", 1), (",", 1)])
def test_whole_numbers_beside_three_decimals_may_be_thousands(separator, before):
    file = one_column(["400", "950"] * before + ["1.200", "2.500", "12.000"], separator)
    assert refusal(file).place == {"line": 2 * before + 2, "column": "x", "option": "decimal"}
    assert columns(file, decimal=",")["x"][-1] == 12000
    assert columns(file, decimal=".")["x"][-1] == 12


def test_three_decimals_are_decimals_in_every_cell_or_between_commas():
    assert cells(["1.200", "NA", "12.000"], "\t") == [1.2, None, 12]
    assert cells(["2", "1.234"], ",") == [2, 1.234]


def test_both_decimal_marks_in_one_column_are_refused():
    assert refusal(one_column(["1,5", "2,5", "1.5"])).place == {"line": 4, "column": "x"}


def test_a_decimal_comma_far_down_the_file_still_counts():
    file = "x\tz\ty\n" + "1\t2\ta\n" * 5000 + "1.234\t2,5\tb\n"
    assert columns(file)["x"][-1] == 1234


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2024-03-25", "2024-03-25"),
        ("2024/3/25", "2024-03-25"),
        ("25.03.2024", "2024-03-25"),
        ("25.03.24", "2024-03-25"),
        ("25-03-2024", "2024-03-25"),
        ("3/25/2024", "2024-03-25"),
        ("3/25/99", "1999-03-25"),
        ("25 March 2024", "2024-03-25"),
        ("25-Mar-24", "2024-03-25"),
        ("Mar 25, 2024", "2024-03-25"),
        ("Monday, March 25th, 2024", "2024-03-25"),
        ("2024年3月25日", "2024-03-25"),
        ("2024-03-25 14:30", "2024-03-25T14:30:00"),
        ("2024-03-25T14:30:05.250Z", "2024-03-25T14:30:05.250000"),
        ("2024-03-25T14:30:00+05:30", "2024-03-25T09:00:00"),
        ("2024-03-25 14:30:00 UTC", "2024-03-25T14:30:00"),
        ("2021-05-06 14:00:00 EDT", "2021-05-06T18:00:00"),
        ("25.03.2024 14:30 CET", "2024-03-25T13:30:00"),
        ("3/25/2024 2:30 PM", "2024-03-25T14:30:00"),
        ("3/25/2024 12:05:00 AM", "2024-03-25T00:05:00"),
        ("Mon, 25 Mar 2024 14:30:00 -0100", "2024-03-25T15:30:00"),
    ],
)
def test_dates_are_read_in_every_common_spelling(typed, shown):
    assert read(one_column([typed])).table.columns[0].type == "date"
    assert cells([typed, "NA", ""]) == [shown, None, None]


@pytest.mark.parametrize(
    "typed", ["april", "3-5", "10-14", "March 2024", "2024-03", "1.2.10", "14:30", "31/02/2024"]
)
def test_what_lacks_a_year_a_month_or_a_day_is_no_date(typed):
    assert cells([typed]) == [typed]


@pytest.mark.parametrize(
    ("typed", "date_format", "shown"),
    [
        ("25-03-24", "DD-MM-YY", "2024-03-25"),
        ("25-03-24", "YY-MM-DD", "2025-03-24"),
        ("2021-05-06 14:00 IST", "%Y-%m-%d %H:%M IST", "2021-05-06T14:00:00"),
    ],
)
def test_a_date_that_needs_its_format_is_refused_without_it(typed, date_format, shown):
    assert refusal(one_column([typed])).place == {"line": 2, "column": "x", "option": "date_format"}
    assert cells([typed], date_format=date_format) == [shown]
    assert cells([typed], categorical=["x"]) == [typed]
    assert new_rows(read(one_column([typed]), date_format=date_format).table, f"x\n{typed}\n") == [
        [parse_date(shown)]
    ]


def test_a_long_column_of_timestamps_reads_like_a_short_one():
    typed = [f"{year}-03-25 14:30:05.25" for year in range(1000, 2500)] + [
        "1969-12-31T23:59:59.9995Z",
        "25 Mar 2024",
    ]
    assert cells(typed)[-3:] == cells(typed[-3:])


def test_a_bare_number_is_a_date_only_by_date_format():
    assert cells(["20240325"], ",") == [20240325]
    assert cells(["20240325"], ",", date_format="YYYYMMDD") == ["2024-03-25"]


def test_day_and_month_that_no_cell_tells_apart_are_refused_until_date_format_settles_it():
    typed = ["01/01/2024", "01/02/2024"]
    assert refusal(one_column(typed)).place == {"line": 3, "column": "x", "option": "date_format"}
    assert cells(typed, date_format="%d/%m/%Y")[1] == "2024-02-01"
    assert cells(typed, date_format="MM/DD/YYYY")[1] == "2024-01-02"
    assert refusal(one_column(typed), date_format="%d/%m").code == "bad_option"


def test_one_cell_in_any_column_tells_day_from_month():
    assert cells(["01/02/2024", "13/02/2024"])[0] == "2024-02-01"
    assert columns("a,b,y\n01/02/2024,02/13/2024,p\n")["a"] == ["2024-01-02"]


def test_dates_in_both_orders_are_refused():
    assert refusal(one_column(["13/01/2024", "01/13/2024"])).code == "ambiguous_date"


def test_a_word_among_many_dates_is_refused():
    error = refusal(one_column([*(f"2024-01-{day}" for day in range(10, 30)), "soon"]))
    assert (error.code, error.place["line"]) == ("not_a_date", 22)


def test_empty_cells_question_marks_and_nulls_are_missing():
    assert cells(["a", "", "?", '""', " "]) == ["a", None, None, None, None]
    assert cells(["1", "", "?"]) == [1, None, None]
    assert columns('[{"x": null, "y": 1}, {"x": "a", "y": 2}, {"y": 1}]', target="y")["x"] == [
        None,
        "a",
        None,
    ]


@pytest.mark.parametrize("marker", ["NA", "N/A", "n/a", "NaN", "null", "NULL", "#N/A", "#DIV/0!"])
def test_a_marker_is_missing_among_numbers_but_a_category_among_words(marker):
    assert cells(["1.5", marker], ",") == [1.5, None]
    assert cells(["red", marker]) == ["red", marker]
    assert marker in warnings(one_column(["red", marker]))["possible_missing"]["message"]
    assert cells(["red", marker], missing=[marker]) == ["red", None]


def test_a_numeric_marker_matches_by_value():
    assert cells(["1.5", "-999.0", "-999"], ",", missing=["-999"]) == [1.5, None, None]


def test_namibia_is_a_country():
    assert cells(["NA", "ZA", "NA"], ",") == ["NA", "ZA", "NA"]


def test_a_bare_na_is_missing_in_a_file_that_quotes_its_text():
    file = '"country","n","ok","y"\n"NA",1e+05,TRUE,"a"\nNA,NA,NA,"b"\n"ZA",2,FALSE,"a"\n"ZA",2,FALSE,NA\n'
    assert columns(file) == {
        "country": ["NA", None, "ZA"],
        "n": [100000, None, 2],
        "ok": ["TRUE", None, "FALSE"],
        "y": ["a", "b", "a"],
    }


def test_a_named_column_with_no_values_is_numeric():
    assert read("x,z,y\n,1,a\n?,2,b\n").table.columns[0].type == "numeric"


@pytest.mark.parametrize("word", ["oops", "inf", "-Infinity", "1e999", "12 kg"])
@pytest.mark.parametrize(("numbers", "words"), [(TWENTY[:11], 1), (TWENTY * 200, 30)], ids=["one", "a few"])
def test_an_invalid_cell_among_many_numbers_is_refused_until_an_option_settles_it(word, numbers, words):
    file = one_column([*numbers, *[word] * words], ",")
    error = refusal(file)
    assert error.place == {"line": len(numbers) + 2, "column": "x", "option": "missing"}
    assert word in str(error)
    assert columns(file, missing=[word])["x"][-1] is None
    assert columns(file, categorical=["x"])["x"][-1] == word


@pytest.mark.parametrize(
    ("typed", "is_warned"),
    [
        (["2", "4", "5more"], True),
        ([*TWENTY, "A/5", "PC 17599"], True),
        ([*TWENTY[:10], "inf"], True),
        (["2", "more", "most"], False),
    ],
)
def test_any_other_mix_is_categorical(typed, is_warned):
    assert cells(typed) == typed
    assert ("mixed_column" in warnings(one_column(typed))) == is_warned


@pytest.mark.parametrize(
    ("typed", "numbers", "unit"),
    [
        (["$1,250.00", "-$5", "($7.50)", "0", "NA"], [1250, -5, -7.5, 0, None], "$"),
        (["£512", "£1,250"], [512, 1250], "£"),
        (["1.250,50 €", "3 €"], [1250.5, 3], "€"),
        (["USD 5", "USD 6.5"], [5, 6.5], "USD"),
        (["12%", "7.5 %"], [12, 7.5], "%"),
        (["3 kg", "4kg", "5"], [3, 4, 5], "kg"),
        (["3 km/h", "-4 km/h"], [3, -4], "km/h"),
        (["2 rooms", "4 rooms"], [2, 4], "rooms"),
    ],
)
def test_a_column_with_one_unit_is_numeric(typed, numbers, unit):
    upload = read(one_column(typed))
    assert cells(typed) == cells(typed, numeric=["x"]) == numbers
    assert upload.reading["units"] == {"x": unit}
    assert new_rows(upload.table, one_column(typed)) == [[number] for number in numbers]
    assert cells(typed, categorical=["x"]) == typed


@pytest.mark.parametrize(
    "typed",
    [
        ["A11", "A12"],
        ["12B", "14B"],
        ["10th", "11th"],
        ["$", "$$"],
        ["2 million", "3 million", "900"],
        ["5k", "9k"],
    ],
)
def test_codes_and_multipliers_are_no_units(typed):
    assert cells(typed) == typed


@pytest.mark.parametrize("typed", [["$5", "€6"], ["3 kg", "4 lb"], ["(3)", "(4)", "5"]])
def test_a_few_numbers_with_no_one_unit_are_categorical_with_a_warning(typed):
    assert typed[0] in warnings(one_column(typed))["formatted_numbers"]["message"]


@pytest.mark.parametrize("pounds", [5, 20])
def test_many_amounts_in_two_units_are_refused(pounds):
    typed = [f"{number} kg" for number in TWENTY] + [f"{number} lb" for number in TWENTY[:pounds]]
    assert refusal(one_column(typed)).code == "mixed_units"


def test_a_huge_number_beside_a_word_in_json_is_a_category():
    assert columns('[{"x": 1e300, "y": "a"}, {"x": "é", "y": "b"}]', target="y")["x"] == ["1e+300", "é"]


@pytest.mark.parametrize("code", ["01234", "007.1", "9007199254740993", "123456789012345678901234567890"])
@pytest.mark.parametrize("before", [1, 6000])
def test_codes_that_a_number_would_change_are_categorical_as_typed(code, before):
    assert cells(["1.50"] * before + [code], ",")[-2:] == ["1.50", code]


def test_numeric_and_categorical_override_the_inferred_type():
    file = "zip,size,y\n01234,1.50,a\n5,2,b\n"
    assert columns(file, numeric=["ZIP"], categorical=["size,y"]) == {
        "zip": [1234, 5],
        "size": ["1.50", "2"],
        "y": ["a", "b"],
    }
    assert refusal(one_column(["2", "5more"]), numeric=["x"]).code == "not_a_number"
    assert refusal(file, numeric=["y"]).code == "not_a_number"


def test_an_option_that_names_no_column_is_refused_with_the_nearest_name():
    error = refusal("outlook,play\nsun,no\n", target="plya")
    assert error.place == {"column": "plya", "option": "target"}
    assert '"play"' in str(error)


def test_composed_and_decomposed_accents_are_one_value():
    assert cells(["café", unicodedata.normalize("NFD", "café")]) == ["café", "café"]


def test_plain_words_that_differ_by_case_are_one_value():
    typed = ["Yes", "yes", "YES", "Yes", "No", "no", "No", "New York", "new york", "New York"]
    file = "x,y\n" + "".join(f"{cell},{cell}\n" for cell in typed)
    upload, merged = read(file), ["Yes"] * 4 + ["No"] * 3 + ["New York"] * 3
    assert columns(file) == {"x": merged, "y": merged}
    assert upload.reading["merged"] == ["x", "y"]
    assert new_rows(upload.table, file) == [[cell] for cell in merged]
    assert columns(file, fold_case=False) == {"x": typed, "y": typed}


def test_a_whole_number_is_one_class_however_it_is_written():
    assert read("x,y\n1,1\n2,1.0\n3,0\n4,0.0\n5,1\n").table.classes == ["0", "1"]
    assert len(read("x;y\n1;1\n2;1,000\n3;01\n4;1.1\n5;1.10\n").table.classes) == 5


def test_other_values_that_differ_by_case_stay_apart_until_folded():
    typed = ["hid", "hId", "hid"]
    assert cells(typed) == typed
    assert cells(["Aa", "aa", "AA"]) == ["Aa", "aa", "AA"]
    assert '"hId" and "hid"' in warnings(one_column(typed))["case_variants"]["message"]
    assert cells(typed, fold_case=True) == ["hid"] * 3


@pytest.mark.parametrize("other", ["low risk.", "low  risk", "ｌｏｗ risk"])
def test_values_that_look_alike_get_a_warning(other):
    assert other in warnings(one_column(["low risk", other]))["similar_values"]["message"]


@pytest.mark.parametrize("labels", [["-1.0", "1.0"], ["0", "1"], ["+", "-"], ["2024-01-01", "2024-01-02"]])
def test_the_target_is_categorical_as_typed(labels):
    assert read(f"x,y\n1,{labels[0]}\n2,{labels[1]}\n").table.classes == labels


def test_rows_without_a_target_are_left_out_and_counted():
    file = one_column(TWENTY, ",") + "Total,\n,\n7,?\n"
    assert read(file).table.rows == 20
    assert warnings(file)["rows_without_target"]["message"].startswith("2 row(s)")
    assert refusal("x,y\n1,\n2,\n").code == "empty_target"


def test_a_target_with_over_a_hundred_rare_classes_is_refused():
    def file(classes, rows):
        return "x,y\n" + "".join(f"{row},{row % classes}\n" for row in range(rows))

    assert refusal(file(101, 201)).code == "target_not_classes"
    assert len(read(file(101, 202)).table.classes) == 101
    assert len(read(file(100, 100)).table.classes) == 100


def test_useless_and_leaking_columns_are_kept_with_a_warning():
    rows = [
        f"u{row},{row},same,{'pq'[row % 2]},{row % 2 * 50 + row},{row % 3},{row % 2}\n" for row in range(20)
    ]
    upload = read("name,number,constant,leak,score,honest,y\n" + "".join(rows))
    assert len(upload.table.columns) == 7
    assert {warning["column"]: warning["code"] for warning in upload.warnings} == {
        "name": "id_column",
        "number": "id_column",
        "constant": "constant_column",
        "leak": "target_leak",
        "score": "target_leak",
    }


@pytest.mark.parametrize("space", ["", " ", "   ", "\t"])
@pytest.mark.parametrize("before", [0, 5000])
def test_a_space_does_not_hide_a_leading_zero(space, before):
    file = "id,zip,y\n" + "1,98765,b\n" * before + f"1,{space}01234,a\n"
    assert columns(file)["zip"][-1] == "01234"
    assert columns(f"{space}01234,a\n5,b", header=False)["column_1"] == ["01234", "5"]

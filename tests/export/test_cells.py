"""An export reads a dirty cell as the service does."""

import csv
import io
import json
from dataclasses import replace
from datetime import datetime
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gaintree.errors import Refusal
from gaintree.learn import Learner
from gaintree.table import Conventions, Limits, ReadOptions, read_rows, read_table
from tests.export.probes import PROGRAMS, grow, slow

NUMBERS = [-1250.5, -5, -1.25, 0, 0.1, 1, 1.25, 2.5, 5, 12, 125, 1250, 1250.5, 1234567, 1e9]
DAYS = [
    "1999-02-01",
    "2024-01-02",
    "2024-02-01",
    "2024-02-01T02:30",
    "2024-02-01T14:30",
    "2024-02-13",
    "2030-01-01",
]
CATEGORIES = ["Red", "blue", "true", "false", "2", "3.0", "02134", "1.1", "NA", "a b"]
ALIKE = ["hid", "hId", "Aa", "aa", "Réd", "Да нет", "1", "1.0"]
"""Categories that cannot be compared in lower case."""
MARKERS = ["-999", "none", "9999-12-31"]
NO_VALUES = [None, "", "?", "NA", "n/a", "NaN", "-nan", "null", "#VALUE!", "#DIV/0!", *MARKERS]


def tree_of(values, **conventions):
    """Each value has a class of its own, so any other reading of a cell shows in the answer."""
    tree = grow({"x": values, "y": [str(row) for row in range(len(values))]})
    return replace(tree, conventions=Conventions(missing=MARKERS, **conventions))


def served(tree, rows):
    """The cells that the service makes of these rows, which it gets as JSON."""
    body = io.BytesIO(json.dumps(rows).encode())
    return read_rows(body, ReadOptions(format="json"), Limits(), tree.inputs, tree.conventions)[0]


def check(run, tree, values):
    rows = [{"x": value} for value in values]
    run(tree, rows).assert_equal(tree, served(tree, rows))


def check_or_refuse(python, tree, value):
    try:
        served(tree, [{"x": value}])
    except Refusal:
        with pytest.raises(ValueError, match="Column 'x'"):
            python(tree, [{"x": value}])
    else:
        check(python, tree, [value])


def joined(*parts):
    return st.tuples(*map(st.sampled_from, parts)).map("".join)


def respelt(texts):
    cases = st.sampled_from([str, str, str.lower, str.upper, str.title, str.swapcase])
    pads = st.sampled_from(["", "", " ", "\t", "\u00a0"])
    return st.builds(lambda before, case, text, after: before + case(text) + after, pads, cases, texts, pads)


NO_VALUE = st.none() | respelt(st.sampled_from(NO_VALUES[1:]))
DIGITS = [
    "0",
    "5",
    "12",
    "1.25",
    "1,25",
    ".1",
    "5.",
    "1,250",
    "1.250",
    "1 250",
    "1'250",
    "1,250.50",
    "1.250,50",
]
DIGITS += ["12,34,567", "1e3", "1_0", "１２", "999", "999.0", "0.10000000149011612", "inf", "1e999", "tall"]
NUMBER_TREES = [
    tree_of(NUMBERS, **conventions)
    for conventions in [{}, {"decimal": "."}, {"decimal": ","}, {"units": {"x": "$"}}, {"float32": ["x"]}]
]


@settings(max_examples=300)
@given(
    st.sampled_from(NUMBER_TREES),
    respelt(
        joined(["", "", "", "-", "+", "−", "$", "-$", "$ ", "(", "($"], DIGITS, ["", "", "", "$", ")", "-"])
    )
    | NO_VALUE
    | st.sampled_from([True, -999, -999.0, 5, 1.25, 0.10000000149011612]),
)
@example(NUMBER_TREES[0], "-nan")
@example(NUMBER_TREES[0], "#VALUE!")
@example(NUMBER_TREES[0], "inf")
@example(NUMBER_TREES[3], "$1,250.50")
def test_python_reads_numbers_as_the_service_does(python, tree, value):
    check_or_refuse(python, tree, value)


@settings(max_examples=300)
@given(
    st.sampled_from([tree_of(CATEGORIES), tree_of(CATEGORIES, fold_case=True), tree_of(ALIKE)]),
    respelt(
        st.sampled_from([*CATEGORIES, *ALIKE, "2.0", "2,0", "3", "2134", "1.10", "+2", "Re\u0301d", "new"])
    )
    | NO_VALUE
    | st.sampled_from([True, False, 0, 1, 1.0, 2, 2.0, 3, 2134, 1.1, -999, -999.0]),
)
def test_python_reads_categories_as_the_service_does(python, tree, value):
    check(python, tree, [value])


@cache
def date_tree(date_format=None):
    return tree_of([datetime.fromisoformat(day) for day in DAYS], date_format=date_format)


@settings(max_examples=300)
@given(
    st.sampled_from([None, "%d/%m/%Y", "%m/%d/%Y", "%y/%m/%d"]),
    respelt(
        joined(
            [
                *("2024-02-01", "2024/2/1", "01/02/2024", "13/02/2024", "2/13/2024", "01.02.2024", "1/2/99"),
                *(
                    "24/02/01",
                    "1 Feb 2024",
                    "01-Feb-24",
                    "Thu, Feb 1st, 2024",
                    "2024年2月1日",
                    "31/02/2024",
                    "01-02-24",
                    "soon",
                ),
            ],
            [
                "",
                "",
                " 14:30",
                "T14:30:00.001",
                " 2:30 pm",
                " 2:30:01 a.m.",
                "T14:30:00Z",
                " 16:30+02:00",
                " 9:30 EST",
                " 9:30 IST",
                " 9:00-0530",
            ],
        )
    )
    | NO_VALUE,
)
def test_python_reads_dates_as_the_service_does(python, date_format, value):
    check_or_refuse(python, date_tree(date_format), value)


@pytest.mark.parametrize("key", ["café", "café ", "cafe\u0301", "CAFÉ", "\ufeffcafé", '\ufeff"café"'])
def test_python_finds_a_column_however_its_name_is_spelt(python, key):
    tree = grow({"café": [1, 2, 2], "y": list("abb")})
    assert python(tree, [{key: 1}]).classes == ["a"]


def test_python_answers_its_untidy_training_file_as_csv_reads_it(python):
    lines = [
        '\ufeff"price",paid ,y',
        '"$1,250.00",Yes,a',
        "$900,YES,a",
        "$5,yes,b",
        "$7.50,Yes,b",
        "$950,no,c",
        "$6,No,c",
    ]
    file = "\n".join(lines)
    options = {"min_cases": 1, "pruning": "none"}
    tree = Learner(read_table(io.BytesIO(file.encode())).table, "gain_ratio", options).fit()
    assert [attribute.type for attribute in tree.inputs] == ["numeric", "categorical"]
    assert python(tree, list(csv.DictReader(io.StringIO(file)))).classes == list("aabbcc")


@pytest.fixture(scope="module", params=PROGRAMS)
def run(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    "tree",
    [tree_of(CATEGORIES), tree_of(CATEGORIES, fold_case=True), tree_of(ALIKE)],
    ids=["distinct", "folded", "alike"],
)
def test_every_export_reads_the_usual_spellings_of_a_category(run, tree):
    texts = [*tree.inputs[0].categories, "2.0", "3", "2134", "1.10", "new", *NO_VALUES[1:]]
    spellings = [case(text) for text in texts for case in (str, str.lower, str.upper, str.title)]
    check(run, tree, [*spellings, *(f" {text}  " for text in spellings), "Re\u0301d"])


def test_every_export_knows_a_numeric_marker_by_its_value(run):
    check(run, tree_of(NUMBERS), [-999.0, -998.0, None])


def test_every_export_knows_a_date_that_marks_a_missing_one(run):
    check(run, date_tree(), ["9999-12-31", "9999-12-30", None])


def test_every_export_puts_float32_rows_where_they_trained(run):
    decimals = [0.1, 0.3, 0.7, 0.9]
    rows = [{"x": value} for value in decimals + np.array(decimals, np.float32).tolist()]
    assert run(tree_of(decimals, float32=["x"]), rows).classes == list("01230123")


@pytest.mark.parametrize("run", ["sqlite", *slow("pmml4s", "jpmml")], indirect=True)
def test_a_program_that_takes_text_for_a_number_knows_what_is_missing(run):
    check(run, tree_of(NUMBERS), [*NO_VALUES, "1.25"])
    check(run, date_tree(), NO_VALUES)


@pytest.mark.parametrize("run", slow("pmml4s", "jpmml"), indirect=True)
def test_pmml_takes_booleans_and_numbers_as_categories(run):
    check(run, tree_of(CATEGORIES), [True, False, 2, 2.0, 3, 3.0, 1.1])


@pytest.mark.parametrize("categories", [["yes", "no"], ["T", "F"], ["true", "false"]])
def test_a_boolean_is_found_among_the_words_for_one(run, categories):
    check(run, tree_of(categories), ["true", "FALSE", "Yes", "n", "t"])


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_time_of_day_is_found_in_any_spelling(request, program):
    tree = tree_of(["09:30", "9:45:00", "14:00:10"])
    check(request.getfixturevalue(program), tree, ["9:30", "09:30:00", "09:45", "14:00", "14:00:10"])

"""What one new cell means to a tree."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.errors import Refusal
from gaintree.table import Conventions, float32_bound
from gaintree.table.cells import round_to_float32
from tests.table.reading import new_cells, new_rows, one_column, read

seeded = settings(derandomize=True, deadline=None, max_examples=300)

CATEGORIES = [
    "2134",
    2134,
    "02134",
    10001,
    10001.0,
    "10001.0",
    1.1,
    "1.10",
    True,
    "TRUE",
    "hid",
    "HID",
    "Had",
]
NUMBERS = [1, 2.5, 1e300, 2**70, "1.234", "1,234", "2.5", "2,5", "1.234,5", "1,234.5", "-9.0", "$5", "$1,234"]
DATES = ["01/09/2024", "01/13/2024", "13/01/2024", "24/03/05", "2024-03-05", "5 Mar 2024", 20240305]
ABSENT = [None, "", " ? ", "NA", "none", "NONE", -9]
ZIPS = ["02134", "10001", "1.10", "true", "hid", "hId", "had"]
TREES = [
    (read(one_column(typed), missing=["none", "-9"], **options).table, cells)
    for typed, options, cells in [
        (ZIPS, {}, CATEGORIES),
        (ZIPS, {"fold_case": True}, CATEGORIES),
        (["1", "2"], {}, NUMBERS),
        (["1.5"], {}, NUMBERS),
        (["1,5"], {}, NUMBERS),
        (["$1.50"], {}, NUMBERS),
        (["2024-03-25"], {}, DATES),
        (["25/03/2024"], {}, DATES),
        (["24/03/25"], {"date_format": "YY/MM/DD"}, DATES),
        (["20240325"], {"date_format": "YYYYMMDD"}, DATES),
    ]
]


def answer(table, cells, separator):
    """The cells as the tree reads them, or the code of their refusal. With no separator they are JSON."""
    file = io.StringIO()
    if separator:
        csv.writer(file, delimiter=separator).writerows([["id", "x"], *enumerate(cells)])
    else:
        json.dump([{"x": cell} for cell in cells], file)
    try:
        return new_rows(table, file.getvalue())
    except Refusal as refusal:
        return refusal.code


@seeded
@given(st.data(), st.sampled_from(TREES), st.sampled_from([None, ",", ";", "\t"]))
def test_a_row_means_the_same_alone_and_among_others(data, tree, separator):
    table, dirty = tree
    cells = data.draw(st.lists(st.sampled_from(dirty + ABSENT), min_size=2, max_size=4))
    together, alone = answer(table, cells, separator), [answer(table, [cell], separator) for cell in cells]
    if isinstance(together, list):
        assert alone == [[row] for row in together]
    else:  # Only two decimal marks in one file can spoil rows that are each fine.
        assert together in alone or together == "ambiguous_number"


def test_only_a_cell_that_was_sent_as_a_number_matches_a_code_by_value():
    table = read(one_column(["02134", "10001"])).table
    assert answer(table, ["2134", 10001, 2134], None) == [["(unseen)"], ["10001"], ["02134"]]


def with_conventions(**fields):
    return replace(read(one_column(["1.5", "2"])).table, conventions=Conventions(decimal=".", **fields))


@pytest.mark.parametrize(
    ("unit", "cells", "numbers"),
    [
        (
            "$",
            ["$1,250.00", "1250", 7, "-$5", "$-5", "($5)", " $ 5 ", "5$"],
            [1250, 1250, 7, -5, -5, -5, 5, 5],
        ),
        ("%", ["12%", "12 %", "12", "NA"], [12, 12, 12, None]),
        ("kg", ["3 kg", "3kg", "2,5 kg"], [3, 3, 2.5]),
    ],
)
def test_a_number_may_come_with_the_columns_unit_or_without(unit, cells, numbers):
    assert answer(with_conventions(units={"x": unit}), cells, None) == [[number] for number in numbers]


@pytest.mark.parametrize(("units", "cell"), [({"x": "$"}, "£5"), ({"x": "g"}, "5 kg"), ({}, "$5")])
def test_another_unit_is_refused(units, cell):
    assert answer(with_conventions(units=units), [cell], None) == "not_a_number"


def test_a_single_precision_column_rounds_new_numbers_as_its_own_were():
    sent = [float(np.float32(0.1)), float(np.float32(0.7)), 0.7, 1e300, None]
    assert answer(with_conventions(float32=["x"]), sent, None) == [[0.1], [0.7], [0.7], [1e300], [None]]
    assert answer(with_conventions(), sent[:1], None) == [sent[:1]]


@seeded
@given(st.floats(-1e38, 1e38) | st.integers(-999, 999).map(lambda tenths: tenths / 10))
def test_the_bound_of_a_threshold_is_the_last_number_that_rounds_to_at_most_it(threshold):
    bound = float32_bound(threshold)
    at_bound, beyond = round_to_float32(np.array([bound, np.nextafter(bound, np.inf)]))
    assert at_bound <= threshold < beyond


def test_milliseconds_since_1970_are_refused_with_the_way_to_send_dates():
    with pytest.raises(Refusal, match="to_json") as caught:
        new_cells(read(one_column(["2024-03-25"])).table, '[{"x": 1711324800000}]')
    assert caught.value.place == {"line": 1, "column": "x", "option": "date_format"}

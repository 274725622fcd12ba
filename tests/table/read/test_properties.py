"""What holds for any file."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaintree.table import format_date
from tests.table.fuzz import try_case
from tests.table.reading import columns, one_column

seeded = settings(derandomize=True, deadline=None, max_examples=100)

words = st.text("ab\"',;|\t\n\\# é😀", max_size=6).map(lambda middle: f"w{middle}w")
numbers = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.slow
def test_a_damaged_file_is_read_or_refused():
    assert 50 < sum(map(try_case, range(400))) < 350


@seeded
@given(
    st.lists(st.tuples(st.none() | words, st.none() | numbers, words), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_well_formed_delimited_file_reads_back(rows, separator, quoting, line_end):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=line_end).writerows(["wxy", *rows])
    assert list(zip(*columns(file.getvalue(), decimal=".").values(), strict=True)) == rows


@seeded
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_grouped_amounts_read_back(cents, marks):
    typed = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert columns(one_column(typed))["x"] == [amount / 100 for amount in cents]


@seeded
@given(st.lists(st.integers(-62_135_596_800_000, 253_402_300_799_999), min_size=1))
def test_any_dates_read_back_as_they_are_shown(moments):
    shown = [format_date(float(moment)) for moment in moments]
    assert columns(one_column(shown))["x"] == shown

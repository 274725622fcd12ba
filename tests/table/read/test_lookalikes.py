"""Cells and rows that look like something that they are not."""

import io
from datetime import time

import pandas as pd
import polars as pl
import pytest

from gaintree.errors import Refusal
from gaintree.table import conform
from tests.table.reading import attributes_of, columns, new_rows, one_column, read, refusal, warnings
from tests.table.saved import binary

as_workbook = binary(lambda frame, file: frame.to_excel(file, index=False))
PERCENTAGES = read(one_column(["10%", "60%"])).table


def refused_as_test_dataset(table, file):
    with pytest.raises(Refusal) as caught:
        conform(read(file).table, attributes_of(table), table.conventions)
    return caught.value.code


@pytest.mark.parametrize(
    ("known", "sent", "found"),
    [
        (["Yes", "No"], ["true", "FALSE", "y"], ["Yes", "No", "(unseen)"]),
        (["t", "f"], ["true", "false", "no"], ["t", "f", "(unseen)"]),
        (["true", "false"], ["yes", "N"], ["true", "false"]),
        (["f", "m"], ["false"], ["(unseen)"]),
    ],
)
def test_a_boolean_is_the_word_that_it_was_made_from(known, sent, found):
    assert new_rows(read(one_column(known)).table, one_column(sent)) == [[each] for each in found]


def test_a_fraction_is_not_taken_for_a_percentage():
    assert read(one_column(["0.5", "12%", "15%", "30%"])).table.columns[0].type == "categorical"
    sheet = as_workbook(pd.DataFrame({"x": [0.1, 0.6], "y": ["a", "b"]}))
    with pytest.raises(Refusal, match="or 10%"):
        new_rows(PERCENTAGES, sheet)
    assert refused_as_test_dataset(PERCENTAGES, sheet) == "dataset_does_not_fit"
    assert new_rows(PERCENTAGES, as_workbook(pd.DataFrame({"x": [10, 0], "y": ["a", "b"]}))) == [[10], [0]]


def test_a_company_called_total_gets_its_prediction():
    table = read(one_column([1, 2])).table
    assert new_rows(table, "company,x,y\nShell,1,\nBP,2,\nTotal,9,\n") == [[1], [2], [9]]


@pytest.mark.parametrize("label", ["All", "Total (3)", "Total général"])
def test_other_labels_start_a_row_of_totals_only_beside_a_sum(label):
    assert "totals_row" in warnings(f"k,x,y\np,1,a\nq,2,b\nr,4,a\n{label},7,c\n")
    assert read(f"k,x,y\np,1,a\nq,2,b\nr,4,a\n{label},8,c\n").table.rows == 4


def test_a_point_that_may_group_thousands_is_refused():
    assert refusal(one_column(["€1.200", "€2.500", "€12.000"], ",")).code == "ambiguous_number"
    with_commas = read(one_column(["400,5", "1.200,5"])).table
    assert (
        refused_as_test_dataset(with_commas, one_column(["1.200", "2.500"], "\t")) == "dataset_does_not_fit"
    )
    with pytest.raises(Refusal, match="or 1200"):
        new_rows(read(one_column(["400.5", "1100.5"], ",")).table, one_column(["1.200", "950"]))


@pytest.mark.parametrize(
    "cells",
    [
        ["12 PM", "1 PM", "2 PM"],
        ["12 pm", "1 pm"],
        ["1 Main", "2 Main"],
        ["< 1 year", "1 year", *(f"{years} years" for years in range(2, 10)), "10+ years"],
    ],
)
def test_labels_that_start_with_a_number_stay_categories(cells):
    assert columns(one_column(cells))["x"] == cells


@pytest.mark.parametrize("word", ["day", "room"])
def test_singular_and_plural_are_one_unit(word):
    file = one_column([f"1 {word}", *(f"{count} {word}s" for count in range(2, 30))])
    assert columns(file)["x"] == list(range(1, 30))
    assert new_rows(read(file).table, one_column([f"1 {word}"])) == [[1]]


def test_dates_that_seem_to_start_with_a_short_year_need_a_format():
    file = one_column(["24/03/25", "24/04/01", "23/12/31"])
    assert refusal(file).code == "ambiguous_date"
    assert columns(file, date_format="YY/MM/DD")["x"][0] == "2024-03-25"
    assert columns(one_column(["25/03/24", "01/04/24", "31/12/23"]))["x"][0] == "2024-03-25"


def test_a_measurement_is_no_column_name():
    file = "5.1,red,a\n4.9,blue,b\n4.7,blue,b\n4.6,green,c\n4.4,green,c\n"
    assert refusal(file).code == "header_looks_like_data"


def test_a_short_date_that_may_start_with_its_year_needs_a_format():
    table = read(one_column(["2024-06-01", "2024-06-30"])).table
    with pytest.raises(Refusal, match='Line 3, column "x": "24/07/01" may start or end with its year'):
        new_rows(table, one_column(["25/03/99", "24/07/01"]))
    july = new_rows(table, one_column(["2024-07-01"]))
    assert new_rows(table, one_column(["24/07/01"]), date_format="YY/MM/DD") == july
    assert new_rows(table, one_column(["01/07/24"]), date_format="DD/MM/YY") == july


def test_a_time_of_day_matches_however_it_is_saved():
    file = io.BytesIO()
    pl.DataFrame({"x": [time(9, 30), time(14), time(9, 30, 5)], "y": list("aba")}).write_parquet(file)
    typed = one_column(["9:30", "14:00"])
    assert new_rows(read(typed).table, file.getvalue()) == [["9:30"], ["14:00"], ["(unseen)"]]
    assert new_rows(read(file.getvalue()).table, typed) == [["09:30:00"], ["14:00:00"]]
    assert "times_as_categories" in warnings(one_column(f"{hour}:30" for hour in range(12)))

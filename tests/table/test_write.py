"""CSV on its way out."""

import csv
import io

import polars as pl
import pytest

from gaintree.table import table_as_csv, table_as_parquet, write_csv
from tests.table.reading import columns, read


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum])
def test_text_never_becomes_a_formula_but_numbers_and_signs_stay(dtype):
    formulas = ["=1+1", "+cmd", "-1+2", "@SUM(A1)", " =1", "\t1", "-\n=1"]
    harmless = ["-1", "+", "-", "-1.5e3", "a=b", 'x,"y"']
    words = formulas + harmless
    file = write_csv({"=name": pl.Series(words, dtype=pl.Enum(words) if dtype is pl.Enum else dtype)})
    written = [cell for (cell,) in csv.reader(io.StringIO(file.decode()))]
    assert written == ["'=name", *(f"'{word}" for word in formulas), *harmless]


def test_the_csv_download_is_the_clean_file():
    file = 'n,x,when,word,y\n1,0.1,2024-01-05,"a,b",-1\n,-2.5,2024-01-05T10:30:00,,+\n'
    assert b"".join(table_as_csv(read(file).table)).decode() == file


@pytest.mark.parametrize("name", ["^a.*$", "^($", "^y$", "*"])
@pytest.mark.parametrize("cells", [["=a", "b"], ["1.5", "2.5"], ["2024-01-05", "2024-01-06"]])
def test_a_name_is_never_taken_for_a_pattern(name, cells):
    file = f"{name},ab,y\n{cells[0]},1,p\n{cells[1]},2,q\n"
    table = read(file).table
    assert b"".join(table_as_csv(table)).decode() == file.replace("=", "'=")
    assert columns(table_as_parquet(table)) == columns(file)

"""Three tables, and the ways in which programs save them."""

import gzip
import io
from datetime import datetime

import pandas as pd

TABLES = {
    "weather": pd.DataFrame(
        {
            "sky": ["sun", "rain", None, "sun", "fog"],
            "wind": [1.5, 12.25, 0.5, None, 3.0],
            "play": ["no", "yes", "yes", "no", "yes"],
        }
    ),
    "loans": pd.DataFrame(
        {
            "income": [12345.5, 980.25, 1234567.0, -2500.75],
            "job title": ["Chef; head", 'R&D "x"', "Paris, TX", "Café"],
            "age": [31, 45, 27, 60],
            "repaid": [1, 0, 1, 1],
        }
    ),
    "orders": pd.DataFrame(
        {
            "placed": pd.to_datetime(["2024-01-05", "2024-02-13", None, "2023-12-01"]),
            "zip": ["01234", "90210", "00501", "01234"],
            "город": ["Москва", "Тверь", "Москва", "Омск"],
            "late": ["-1", "+", "+", "-1"],
        }
    ),
}


def binary(save):
    def saved(frame):
        save(frame, file := io.BytesIO())
        return file.getvalue()

    return saved


def grouped(thousands, mark):
    return lambda number: f"{number:,.2f}".translate({ord(","): thousands, ord("."): mark})


def as_r_writes(frame, separator=",", mark=".", index_name='""'):
    def cell(value):
        if pd.isna(value):
            return "NA"
        if isinstance(value, str):
            return '"' + value.replace('"', '""') + '"'
        return f"{value:%Y-%m-%d}" if isinstance(value, datetime) else f"{value:.15g}".replace(".", mark)

    header = [*filter(None, [index_name]), *map(cell, frame.columns)]
    rows = [
        [cell(str(number)), *map(cell, row)] for number, row in enumerate(frame.itertuples(index=False), 1)
    ]
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


def as_arff(frame):
    def cell(value):
        return (
            "?"
            if pd.isna(value)
            else repr(value if isinstance(value, str | int | float) else f"{value:%d.%m.%Y}")
        )

    kinds = {"f": "numeric", "i": "INTEGER", "M": "date 'dd.MM.yyyy'"}
    header = [f"@attribute {name!r} {kinds.get(cells.dtype.kind, 'string')}" for name, cells in frame.items()]
    rows = [", ".join(map(cell, row)) for row in frame.itertuples(index=False)]
    return "\n".join(["% a comment", "@relation table", *header, "@DATA", *rows])


def csv(**style):
    return lambda frame: frame.to_csv(index=False, **style)


WAYS = {
    "Excel": csv(lineterminator="\r\n", date_format="%m/%d/%Y"),
    "Excel, UTF-8": lambda frame: csv(lineterminator="\r\n", date_format="%m/%d/%y")(frame).encode(
        "utf-8-sig"
    ),
    "Excel, formatted": csv(float_format=grouped(",", "."), date_format="%d-%b-%y"),
    "Excel, old Mac": csv(lineterminator="\r"),
    "Excel, tabs": csv(sep="\t", lineterminator="\r\n"),
    "Excel, German": csv(sep=";", float_format=grouped(".", ","), date_format="%d.%m.%Y"),
    "Excel, French": csv(sep=";", float_format=grouped("\u202f", ","), date_format="%d/%m/%Y"),
    "Excel, Swiss": csv(sep=";", float_format=grouped("’", "."), date_format="%d.%m.%y"),
    "Excel, workbook": binary(lambda frame, file: frame.to_excel(file, index=False)),
    "Excel, offset": binary(lambda frame, file: frame.to_excel(file, index=False, startrow=2, startcol=1)),
    "LibreOffice": csv(quoting=2),
    "LibreOffice, German": csv(float_format=grouped("", ","), date_format="%d.%m.%Y"),
    "R write.csv": as_r_writes,
    "R write.csv2": lambda frame: as_r_writes(frame, ";", ","),
    "R write.table": lambda frame: as_r_writes(frame, "\t", index_name=None),
    "pandas": pd.DataFrame.to_csv,
    "pandas, gzip": lambda frame: gzip.compress(frame.to_csv().encode()),
    "pandas, workbook": binary(pd.DataFrame.to_excel),
    "pandas, Parquet": binary(pd.DataFrame.to_parquet),
    "pandas, Parquet with index": binary(lambda frame, file: frame.to_parquet(file, index=True)),
    "pandas, JSON": lambda frame: frame.to_json(orient="records", date_format="iso"),
    "pandas, JSON Lines": lambda frame: frame.to_json(orient="records", date_format="iso", lines=True),
    "Weka": as_arff,
}

"""JSON and JSON Lines."""

import pytest

from tests.table.reading import columns, refusal


def test_json_sent_as_csv_is_refused():
    assert "format=json" in str(refusal('[{"x": 1, "y": "a"},\n{"x": 2, "y": "b"}]', format="csv"))


def test_json_must_name_its_target():
    assert refusal('[{"x": 1, "y": "a"}]').place == {"option": "target"}


def test_json_numbers_are_never_ambiguous():
    file = '{"rows": [{"x": 1.234, "z": "2,5", "y": -1.0}, {"x": "NA", "z": 1, "y": 1}]}'
    assert columns(file, target="y") == {"x": [1.234, None], "z": [2.5, 1], "y": ["-1.0", "1"]}


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        ('[{"x": 1},\n{"x": 2}', "bad_json", 2),
        ('[{"x": 1}\n{"x": 2}]', "bad_json", 2),
        ('{"rows": [{"x": 1}], "target": "x"}', "bad_json", 1),
        ('{"target": "x", "rows": [{"x": 1}]}', "bad_json", 1),
        ("[[1, 2]]", "bad_json", 1),
        ('[{"x": "\\ud800"}]', "bad_json", 1),
        ('[{"x": ' + "[" * 100_000, "bad_json", 1),
        ('{"x": 1}\n\n{"x": {"a": 1}}', "nested_value", 3),
        ('[{"x": 1, "x": 2}]', "duplicate_column", 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_json_that_is_no_table_is_refused_with_its_place(file, code, line):
    error = refusal(file, format="json", target="x")
    assert (error.code, error.place["line"]) == (code, line)


@pytest.mark.parametrize(
    "rows",
    [
        ['{"x": 1.5, "y": "a"}', '{"y": "b", "x": null}'],
        ['{"x": 1, "y": "a"}', '{"x": 2, "y": "b", "z": 3}'],
        ['{"x": 1, "y": "a"}', '{"z": 2, "y": "b"}'],
        ['{"x": 123456789012345678901234567890, "y": "a"}', '{"x": -9223372036854775809, "y": "b"}'],
        ['{"x": "10:30", "y": true}', '{"x": NaN, "y": false}'],
    ],
)
def test_a_list_of_rows_reads_like_the_same_rows_as_lines(rows):
    assert columns(f"[{','.join(rows)}]", target="y") == columns("\n".join(rows), target="y")

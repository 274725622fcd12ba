"""Weka's ARFF."""

from pathlib import Path

import pytest

from tests.table.reading import columns, read, refusal

WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")


ARFF = "@relation r\n@attribute 'a b' {0, 1, 'x\\'s, y'}\n@attribute n real\n@attribute y {p,q}\n@data\n"


def test_arff_keeps_its_declared_types():
    file = ARFF + "0,01,p\n\n% note\n'x\\'s, y'\t?\tq % note\n"
    assert columns(file) == {"a b": ["0", "x's, y"], "n": [1, None], "y": ["p", "q"]}


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("{0 1, 2 q}, {2}", "unsupported_arff"),
        ("{0 1, 3 q}", "bad_arff"),
        ("{0 1, 0 0}", "bad_arff"),
        ("{0 1, 2}", "bad_arff"),
        ("{0 1, 2 q", "bad_arff"),
        ("{0 7}", "bad_arff"),
        ("0,1,p,{2}", "unsupported_arff"),
        ("0,1", "bad_arff"),
        ("2,1,p", "bad_arff"),
        ("'0,1,p", "bad_arff"),
        ("0,one,p", "not_a_number"),
    ],
)
def test_arff_that_cannot_be_read_is_refused_with_its_line(row, code):
    error = refusal(ARFF + row)
    assert (error.code, error.place["line"]) == (code, 6)


def test_a_sparse_row_leaves_out_zeros_and_first_values():
    file = ARFF + "{}\n{0 'x\\'s, y', 2 q} % note\n1,3,q\n{1 ?}\n{1 2.5}\n{}\n"
    assert columns(file) == {
        "a b": ["0", "x's, y", "1", "0", "0", "0"],
        "n": [0, 0, 3, None, 2.5, 0],
        "y": ["p", "q", "q", "p", "p", "p"],
    }


def with_date(pattern, row):
    return f'@relation r\n@attribute when date "{pattern}"\n@attribute y {{p,q}}\n@data\n{row}\n'


@pytest.mark.parametrize(
    ("pattern", "cell", "expected"),
    [
        ("M/d/yyyy", "3/4/2024", "2024-03-04"),
        ("d.M.yy H:m", "3.4.24 5:07", "2024-04-03T05:07:00"),
        ("hh:mm a", "01:30 PM", "1970-01-01T13:30:00"),
        ("EEEE, MMMM d, yyyy", "Monday, March 4, 2024", "2024-03-04"),
        ("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2024-03-04T10:00:00.250+05:30", "2024-03-04T04:30:00.250000"),
        ("yyyyMMdd 'at' h 'o''clock, 5%'", "20240304 at 9 o'clock, 5%", "2024-03-04T09:00:00"),
        ("yyyy-MM", "2024-03", "2024-03-01"),
    ],
)
def test_a_date_is_read_by_its_java_pattern(pattern, cell, expected):
    assert columns(with_date(pattern, f'"{cell}",p\n?,q\n{{1 q}}'))["when"] == [expected, None, "1970-01-01"]


@pytest.mark.parametrize(("pattern", "code"), [("M/d/yyyy", "bad_arff"), ("yyyy-ww", "unsupported_arff")])
def test_a_date_that_cannot_be_read_is_refused_with_its_attribute(pattern, code):
    error = refusal(with_date(pattern, "2024-13,p"))
    assert error.code == code
    assert '"when"' in str(error)


@pytest.mark.skipif(not WEKA_EXAMPLES.exists(), reason="Weka is not installed")
def test_wekas_examples_with_a_nominal_class_load():
    files = [path.read_bytes() for path in WEKA_EXAMPLES.glob("*.arff") if not path.name.startswith("cpu")]
    assert len(files) > 15
    for file in files:
        header, _, data = file.lower().partition(b"\n@data")
        table = read(file).table
        assert len(table.columns) == header.count(b"\n@attribute")
        assert table.rows == sum(1 for line in data.splitlines() if line.strip() and line[:1] != b"%")


def test_a_nominal_attribute_with_no_values_stays_categorical():
    assert read(ARFF + "?,1,p\n?,2,q\n").table.columns[0].type == "categorical"

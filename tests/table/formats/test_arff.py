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
        ("{0 1, 2 q}", "unsupported_arff"),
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


@pytest.mark.skipif(not WEKA_EXAMPLES.exists(), reason="Weka is not installed")
def test_wekas_examples_with_a_nominal_class_load():
    files = [path.read_bytes() for path in WEKA_EXAMPLES.glob("*.arff") if not path.name.startswith("cpu")]
    assert len(files) > 15
    for file in files:
        header, _, data = file.lower().partition(b"\n@data")
        table = read(file).table
        assert len(table.columns) == header.count(b"\n@attribute")
        assert table.rows == sum(1 for line in data.splitlines() if line.strip() and line[:1] != b"%")

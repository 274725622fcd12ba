"""Finding the header and the rows in delimited text."""

import pytest

from gaintree.table.formats.csv import chunks, prescan
from tests.table.reading import columns, read, refusal, warnings

CLEAN = "sky,wind,play\nsun,1.5,no\nrain,2,yes\nsun,3,yes\n"
WORDS = "sky,wind,play\nsun,weak,no\nrain,strong,yes\nsun,weak,yes\n"


@pytest.mark.parametrize("clean", [CLEAN, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", "\r", 2).replace("\n", "\r\n", 1),
        lambda text: text.rstrip(),
        lambda text: "\n\n" + text.replace("\n", "\n\n") + "  \n",
        lambda text: text.replace("\n", "\n,,\n", 2) + " , ,\n,,,,,\n",
        lambda text: text.replace("\n", ",\n"),
        lambda text: text.replace("\n", ",\n", 1),
        lambda text: text.replace("yes\n", "yes,\n"),
        lambda text: text.replace(",", " , "),
        lambda text: text.replace(",", ",\u00a0"),
        lambda text: '"' + text.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
        lambda text: '"' + text.rstrip().replace(",", '" , "').replace("\n", '" \n "') + '"',
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: "sep=:\r\n" + text.replace(",", ":"),
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", "|"),
        lambda text: "\ufeff" + text,
        lambda text: "," + text.replace("\n", "\n,"),
    ],
)
def test_an_ordinary_file_reads_as_its_clean_form_with_no_warning(clean, change):
    assert columns(change(clean)) == columns(clean)
    assert not warnings(change(clean))


@pytest.mark.parametrize("clean", [CLEAN, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize(
    "above",
    [
        "Weather\n",
        "Weather,,\n,,\n",
        "Weather; March | April\n",
        "Weather, March\n\n",
        "# Source: the roof\n# Rows: 3\n",
        "# one, two, three, four\n",
        "Exported by:,Ann\nOn:,2024-01-05\n",
        "# note\n" * 200,
    ],
    ids=lambda above: above[:20],
)
def test_lines_above_the_header_are_skipped_and_reported(clean, above):
    assert columns(above + clean) == columns(clean)
    assert read(above + clean).reading["lines_skipped"] == above.count("\n")
    assert above[:5] in warnings(above + clean)["lines_skipped"]["message"]


def test_skip_settles_where_the_header_is():
    file = "one,two,three\n" + WORDS
    assert columns(file, skip=1) == columns(WORDS)


@pytest.mark.parametrize("name", ["#", "# of doors", "#id"])
def test_a_header_may_start_with_a_hash(name):
    assert list(columns(f"{name},y\n2,a\n4,b\n")) == [name, "y"]


def test_a_row_that_starts_with_a_hash_is_data():
    assert columns("colour,y\n#fff,a\n#000,b\n")["colour"] == ["#fff", "#000"]


@pytest.mark.parametrize("above", ["Details,Values,\n", "Weather,,Result\n"])
def test_group_names_above_the_header_are_skipped(above):
    assert columns(above + CLEAN) == columns(CLEAN)


def test_a_units_row_with_no_target_is_left_out():
    assert columns(CLEAN.replace("\n", "\n,m/s,\n", 1)) == columns(CLEAN)


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        (CLEAN.replace("\n", "\n-,m/s,-\n", 1), "second_header", 2),
        (WORDS.replace("\n", "\n(text),(text),(class)\n", 1), "second_header", 2),
        ("Weather,Speed,Result\n" + CLEAN, "second_header", 2),
        ("Weather,Weather,Result\n" + CLEAN, "duplicate_column", 1),
        ("a,b,a\n1,2,x\n", "duplicate_column", 1),
        ("a,,y\n1,2,x\n", "unnamed_column", 1),
        (CLEAN + "sun,4,5,no\n", "too_many_cells_in_row", 5),
        (CLEAN + "sun,4,no\n" * 1000 + "sun,4,no,,x\n", "too_many_cells_in_row", 1005),
        ('a,y\n"two\nlines",p\n\n1,2,q\n', "too_many_cells_in_row", 5),
        ("a,y\n1,2,p\n3,4,q\n", "too_many_cells_in_row", 2),
        ("a,y\nu,v,p\nw,x,q\n", "too_many_cells_in_row", 2),
        ("a,y\nu,v,w,p\nw,x,z,q\n", "too_many_cells_in_row", 2),
        (CLEAN + CLEAN, "repeated_header", 5),
        (CLEAN + '"sun,4,no\nrain,5,no\n', "bad_quotes", 5),
        (CLEAN + '"sun,4,no\nrain,5,"no"\n', "bad_quotes", 5),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_layout_is_refused_with_its_line(file, code, line):
    error = refusal(file)
    assert (error.code, error.place["line"]) == (code, line)
    assert f"Line {line}" in str(error)


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("", "empty_file"),
        ("\ufeff\n \n", "empty_file"),
        (",,\n,,\n", "empty_file"),
        ("a,b", "no_rows"),
        ("a,b\n,\n", "no_rows"),
        ("y\na\nb\n", "single_column"),
        ("x y\n1 a\n2 b\n", "single_column"),
    ],
)
def test_a_file_with_no_table_is_refused(file, code):
    assert refusal(file).code == code


def test_a_row_with_too_few_cells_gets_a_warning():
    assert warnings(CLEAN + "fog,no\n", target="sky")["short_row"]["line"] == 5


def test_spaces_separate_cells_when_delimiter_says_so():
    assert "delimiter=space" in str(refusal("1 5 a\n2 6 b\n"))
    aligned = " x   z y\n 1  10 a \n22   5 b\n"
    assert columns(aligned, delimiter="space") == {"x": [1, 22], "z": [10, 5], "y": ["a", "b"]}


def test_delimiter_names_another_separator():
    assert columns("x y\n1 a\n2 b\n", delimiter=" ") == {"x": [1, 2], "y": ["a", "b"]}
    assert refusal(CLEAN, delimiter="::").place == {"option": "delimiter"}


@pytest.mark.parametrize("word", ["a;b", "a|b", "a\tb"])
def test_another_separator_inside_cells_is_text(word):
    assert columns(f"x,y\n{word},p\n{word},q\n")["x"] == [word, word]


def test_commas_in_names_and_numbers_do_not_hide_the_semicolons():
    assert columns("size, cm;y\n1,5;p\n2,5;q\n") == {"size, cm": [1.5, 2.5], "y": ["p", "q"]}


@pytest.mark.parametrize("block_bytes", [1, 2, 7])
def test_quotes_and_zeros_are_seen_across_the_blocks_of_a_large_file(monkeypatch, block_bytes):
    monkeypatch.setattr(prescan, "_BLOCK_BYTES", block_bytes)
    assert prescan.prescan(b'x,y\n"a,""b""",10.05\n"",0', ",") == (3, False, True)
    assert prescan.prescan(b"07", ",") == (1, True, True)
    assert prescan.prescan(b" 07,a\n", ",") == (1, True, True)
    assert prescan.prescan(b'a 07,"', ",") == (1, False, False)
    assert prescan.prescan(b'x,y\n5" disk,"a"\n6",07\n', ",") == (3, True, False)


@pytest.mark.parametrize("chunk_bytes", [1, 5, 20])
@pytest.mark.parametrize(
    "file",
    [
        'Title\n\nn,w,y\n1,"a\n""\n\nb",p\n\n,,\n2.5,"\n",q\n3\nNA,x^,p\r\n4,"""",q',
        "w,n,y\nx^,1,0\n\ufeffa,2,1\n\n\nb,,0\n\n",
        "n,y\n1,0\n2,1\n3,0\n",
    ],
)
def test_a_file_reads_the_same_wherever_it_is_cut_into_chunks(monkeypatch, file, chunk_bytes):
    whole = columns(file), warnings(file)
    monkeypatch.setattr(chunks, "_CHUNK_BYTES", chunk_bytes)
    monkeypatch.setattr(chunks, "_BYTES_A_COLUMN", 0)
    assert (columns(file), warnings(file)) == whole


def test_awkward_text_is_kept_whole():
    file = 'job title,y\n"Paris, TX",a\nD\'Arcy,a\na\\b,b\n"R&D <""x"">",b\n"two\r\nlines",a\n5" disk,b\n'
    expected = ["Paris, TX", "D'Arcy", "a\\b", 'R&D <"x">', "two\nlines", '5" disk']
    assert columns(file)["job title"] == expected


@pytest.mark.parametrize(
    "file",
    [
        ",x,y\n0,5,a\n1,6,b\n",
        "Unnamed: 0,x,y\n0,5,a\n1,6,b\n",
        '"","x","y"\n"1",5,"a"\n"2",6,"b"\n',
        '"x","y"\n"1",5,"a"\n"2",6,"b"\n',
        ",x,y\nMazda,5,a\nFiat,6,b\n",
    ],
)
def test_a_row_index_is_left_out_and_reported(file):
    assert columns(file) == {"x": [5, 6], "y": ["a", "b"]}
    assert "index_left_out" in warnings(file)


def test_a_first_column_with_no_name_is_kept_if_it_repeats():
    assert columns(",x,y\np,5,a\np,6,b\n")["column_1"] == ["p", "p"]


@pytest.mark.parametrize(
    "file",
    [
        "1.5,7,a\n2.5,8,b\n",
        "sun,no\nrain,no\nsun,no\n",
        "Ann,?,$5,2024-01-05,a\nBob,3,$6,2024-01-06,a\n",
        "5.1,3.5,rare\n4.9,3.0,a\n4.7,3.2,a\n",
    ],
)
def test_a_first_row_that_fits_its_columns_is_refused_until_header_settles_it(file):
    assert refusal(file).place == {"line": 1, "option": "header"}
    assert read(file, header=False).table.rows == read(file, header=True).table.rows + 1
    assert "header_looks_like_data" not in warnings(file, header=True)


@pytest.mark.parametrize("header", ["0,1,target", "2019,2020,y", "size,1,a"])
def test_numbers_may_name_columns(header):
    assert "header_looks_like_data" in warnings(f"{header}\n0,1,a\n1,0,a\n")


def test_with_no_header_a_blank_column_keeps_its_place():
    assert list(columns("1,,5,a,\n2,,6,b,\n", header=False)) == [
        f"column_{number}" for number in (1, 2, 3, 4)
    ]


def test_with_no_header_the_columns_are_numbered():
    assert columns("1,1,a\n2,3,b\n", header=False) == {
        "column_1": [1, 2],
        "column_2": [1, 3],
        "column_3": ["a", "b"],
    }


def test_a_byte_order_mark_does_not_hide_the_target():
    assert read("\ufeffplay,x\nno,1\nyes,2\n", target="play").table.target == "play"


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16", "utf-16-le"])
def test_other_encodings_must_be_named(encoding):
    file = "x,y\n1,да\n2,нет\n".encode(encoding)
    error = refusal(file)
    assert error.place["option"] == "encoding"
    assert "encoding=" in str(error)
    assert columns(file, encoding=encoding)["y"] == ["да", "нет"]


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "rot13"])
def test_an_unknown_encoding_is_refused(encoding):
    assert refusal(CLEAN, encoding=encoding).code == "bad_option"

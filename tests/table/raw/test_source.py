"""A large file is mapped into memory, and reads as its bytes would."""

import pytest

from gaintree.errors import Refusal
from gaintree.table import ReadOptions, fingerprint, read_table
from gaintree.table.raw import source
from tests.table.reading import read, stream
from tests.table.saved import TABLES, WAYS


@pytest.fixture
def read_mapped(monkeypatch, tmp_path):
    monkeypatch.setattr(source, "_WORTH_MAPPING", 1)

    def read_mapped(file, **options):
        (path := tmp_path / "table").write_bytes(stream(file).getvalue())
        with path.open("rb") as body:
            return read_table(body, ReadOptions(**options))

    return read_mapped


@pytest.mark.parametrize("way", WAYS)
def test_a_mapped_file_reads_like_its_bytes(read_mapped, way):
    file = WAYS[way](TABLES["orders"])
    assert fingerprint(read_mapped(file, target="late").table) == fingerprint(read(file, target="late").table)


@pytest.mark.parametrize("line", [b"\xff,b", b"\0,b", b'"2,b', b"2,b,c"])
def test_a_fault_in_a_mapped_file_is_named_by_its_line(read_mapped, line):
    with pytest.raises(Refusal) as caught:
        read_mapped(b"x,y\n1,a\n%s\n" % line)
    assert caught.value.place["line"] == 3

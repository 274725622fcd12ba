import weakref
from unittest.mock import Mock

from cachetools import TTLCache

from gaintree.usecases import rows
from tests.support.service import eventually


def test_the_two_tables_paged_last_are_kept(backend, upload, monkeypatch):
    a, b, c = upload(), upload(), upload()
    monkeypatch.setattr(rows, "load_table", load := Mock(wraps=rows.load_table))
    for dataset_id in (a, b, a, c, a, c, b):
        assert rows.read_page(backend, dataset_id, start=0, limit=5).cursor == "5"
    assert [call.args[1] for call in load.call_args_list] == [a, b, c, b]


def test_an_idle_process_frees_a_paged_table(backend, upload, monkeypatch):
    loaded, load_table = [], rows.load_table

    def watched(*arguments):
        table = load_table(*arguments)
        loaded.append(weakref.ref(table))
        return table

    monkeypatch.setattr(rows, "load_table", watched)
    monkeypatch.setattr(rows, "_paged_tables", TTLCache(maxsize=2, ttl=0.05))
    rows.read_page(backend, upload(), start=0, limit=5)
    (table,) = loaded
    assert eventually(lambda: table() is None, seconds=10)

from unittest.mock import Mock

import pytest

from gaintree.store import datasets
from gaintree.store.queries import Conflict
from gaintree.usecases import rows
from tests.support.memory import as_request


def test_a_table_is_unpacked_once_for_all_its_pages_until_it_is_erased(backend, upload, monkeypatch):
    def read_page(dataset_id):
        with as_request(backend.budget):
            return rows.read_page(backend, dataset_id, start=0, limit=5)

    a, b = upload(), upload()
    monkeypatch.setattr(datasets, "load_table", load := Mock(wraps=datasets.load_table))
    assert [read_page(dataset_id).cursor for dataset_id in (a, b, a, b)] == ["5"] * 4
    assert [call.args[1] for call in load.call_args_list] == [a, b]
    rows.erase(backend, a, cascade=False)
    with pytest.raises(Conflict, match="erased"):
        read_page(a)

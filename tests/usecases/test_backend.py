import pytest

from gaintree.store.models import Alias
from gaintree.store.queries import Conflict


def test_a_write_that_names_what_is_gone_is_a_conflict(backend):
    with pytest.raises(Conflict) as raised, backend.write() as session:
        session.add(Alias(name="live", tree_id="gone"))
    assert raised.value.code == "concurrent_change"

import errno

import polars as pl
import pyarrow
import pytest

from gaintree.errors import Refusal
from gaintree.table.formats.failures import failing_as


def test_a_real_panic_becomes_the_refusal():
    too_wide = pyarrow.array([1], pyarrow.decimal256(70, 0))
    with pytest.raises(pl.exceptions.PanicException):
        pl.Series(too_wide)
    with pytest.raises(Refusal, match="Damaged"), failing_as(Refusal("bad", "Damaged")):
        pl.Series(too_wide)


@pytest.mark.parametrize("error", [Refusal("own", ""), OSError(errno.ENOSPC, "full"), SystemExit()])
def test_what_is_not_a_failure_to_parse_passes_through(error):
    with pytest.raises(type(error)) as raised, failing_as(Refusal("bad", "Damaged")):
        raise error
    assert raised.value is error

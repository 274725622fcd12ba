"""What a table holds, in brief."""

from datetime import date

from gaintree.table import describe
from tests.support.tables import make_table


def test_the_profile_gives_a_range_or_the_commonest_values():
    table = make_table({"x": [2, None, 0.5], "d": [date(2024, 1, 5)] * 3, "y": ["b", "a", "b"]})
    assert describe(table)["classes"] == {"a": 1, "b": 2}
    x, d, y = describe(table)["columns"]
    assert x == {"name": "x", "type": "numeric", "distinct": 2, "missing": 1, "min": 0.5, "max": 2}
    assert (d["type"], d["min"]) == ("date", "2024-01-05")
    assert y["commonest"] == [{"value": "b", "rows": 2}, {"value": "a", "rows": 1}]

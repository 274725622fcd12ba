from gaintree.usecases import browse, datasets, deletions
from gaintree.web.lists.views import LISTS


def test_a_search_finds_a_part_of_a_name_in_any_case_and_pages_in_any_order(backend, upload):
    for name in ("b loans", "A LOANS", "Кредиты", "100%", None):
        datasets.relabel(backend, upload(), {"name": name})

    def names(limit=9, **query):
        return [item["name"] for item in browse.find(backend, "datasets", limit, **query).items]

    assert names(search="Loan") == ["A LOANS", "b loans"]
    assert (names(search="кредит"), names(search="%")) == (["Кредиты"], ["100%"])
    assert names(sort="name") == ["100%", "A LOANS", "b loans", "Кредиты", None]
    assert names(2, cursor=1, sort="id") == ["A LOANS", "Кредиты"]
    assert names(task="regression") == []


def test_both_databases_take_every_list_in_every_order(backend, upload):
    for kind, listing in LISTS.items():
        for order in listing.orders:
            assert browse.find(backend, kind, 5, search="x", sort=order).items == []
    assert deletions.effects(backend, "datasets", upload()) == []

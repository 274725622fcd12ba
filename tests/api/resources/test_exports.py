import pytest

from gaintree.export import FORMATS


@pytest.fixture
def export(client, build):
    tree_id = build()["tree_id"]
    client.put("/v1/aliases/live", json={"tree_id": tree_id})
    return lambda **query: client.get("/v1/trees/@live/export", query_string=query)


def test_each_format_comes_with_its_media_type_and_a_file_name(export):
    for name, format in FORMATS.items():
        answer = export(format=name)
        assert (answer.status_code, answer.mimetype) == (200, format.media_type)
        assert answer.headers["Content-Disposition"].endswith(f'.{format.extension}"')
        assert "humidity" in answer.text


def test_max_depth_trims_an_export(export):
    assert (
        export(format="rules", max_depth=0).text == "IF TRUE THEN play = yes (support 14, confidence 0.643)\n"
    )


def test_sql_takes_a_table_and_columns_to_keep(export):
    sql = export(format="sql", table="days", keep=["id", "day, local"]).text
    assert all(part in sql for part in ['AS "id"', 'AS "day, local"', 'FROM "days" AS t'])


def test_sql_gives_probabilities_on_request(export):
    assert "probability_yes" not in export(format="sql").text
    assert 'AS "probability_yes"' in export(format="sql", probabilities="true").text


def test_rules_take_a_class(export):
    rules = export(format="rules", **{"class": "no"}).text.splitlines()
    assert rules[0].startswith("IF outlook = sunny AND humidity > 75 THEN play = no (rows 3, precision 1.000")


@pytest.mark.parametrize(
    ("query", "option"),
    [
        ({"format": "png"}, "format"),
        ({"table": "days"}, "table"),
        ({"class": "no"}, "class"),
        ({"format": "rules", "class": "maybe"}, "class"),
    ],
)
def test_a_wrong_option_is_refused_by_name(export, query, option):
    answer = export(**query)
    assert (answer.status_code, answer.json["option"]) == (422, option)

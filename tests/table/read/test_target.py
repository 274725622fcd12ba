import numpy as np
import pytest

from gaintree.errors import Refusal
from gaintree.table import Attribute, Conventions, conform, fingerprint, table_as_parquet
from tests.table.reading import read, refusal, warnings


def with_target(cells):
    return "x;y\n" + "".join(f"{'ab'[row % 2]};{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize("options", [{"task": "regression"}, {"numeric": ["y"]}])
def test_a_formatted_target_is_a_quantity_and_rows_without_it_are_left_out(options):
    upload = read(with_target(["$1,250.50", "NA", "($3.00)", "", "$40", "-999"]), missing=["-999"], **options)
    assert (upload.table.task, upload.table.classes) == ("regression", ())
    assert upload.table.quantities.tolist() == [1250.5, -3, 40]
    assert (upload.reading["rows_left_out"], upload.reading["units"]) == (3, {"y": "$"})


def test_a_quantity_that_is_no_number_is_refused_with_its_line():
    refused = refusal(with_target(["1", "", "ask", "3"]), task="regression")
    assert refused.code == "not_a_number"
    assert str(refused).startswith('Line 4, column "y"')


def test_a_task_and_a_type_that_disagree_are_refused():
    assert refusal(with_target("12"), task="regression", categorical=["y"]).code == "bad_option"
    assert refusal(with_target("12"), task="classification", numeric=["y"]).code == "bad_option"


def test_a_test_dataset_takes_the_task_of_the_tree():
    prices = read(with_target(["$1,250.00", "NA", "$90"])).table
    as_quantity = conform(prices, [Attribute("Y", "numeric")], Conventions(decimal=".", units={"Y": "$"}))
    assert (as_quantity.task, as_quantity.target) == ("regression", "Y")
    np.testing.assert_array_equal(as_quantity.quantities, [1250, np.nan, 90])

    codes = read(with_target(["10", "7", "2.5"]), task="regression").table
    as_classes = conform(codes, [Attribute("y", "categorical", ["07", "10.0"])], Conventions())
    assert [as_classes.classes[label] for label in as_classes.labels] == ["10.0", "07", "2.5"]


def test_a_test_dataset_whose_target_cannot_be_the_trees_is_refused():
    with pytest.raises(Refusal, match='Row 2, column "y": "cheap" is not a finite number'):
        conform(read(with_target(["5", "cheap"])).table, [Attribute("y", "numeric")], Conventions())
    prices = read(with_target("12"), task="regression").table
    with pytest.raises(Refusal, match="no value is a category"):
        conform(prices, [Attribute("y", "categorical", ["no", "yes"])], Conventions())


def test_a_quantity_is_checked_for_leaks_and_for_being_an_id():
    prices = [(row * 37) % 101 + 0.5 for row in range(30)]
    file = "tax,size,price\n" + "".join(
        f"{price / 4},{row % 7},{price}\n" for row, price in enumerate(prices)
    )
    assert [(each["code"], each["column"]) for each in read(file, task="regression").warnings] == [
        ("target_leak", "tax")
    ]
    assert "id_column" in warnings(with_target(range(500, 530)), task="regression")


@pytest.mark.parametrize(
    ("cells", "task", "is_in_doubt"),
    [
        (range(2, 23), "regression", False),
        ([*range(20), 21], "regression", False),
        ([number / 2 for number in range(21)], "regression", False),
        ([f"${number},000.50" for number in range(1, 22)], "regression", False),
        (range(21), "classification", True),
        ([f"{number}.0" for number in range(1, 22)], "classification", True),
        (range(0, 200, 10), "classification", True),
        (list(range(0, 200, 10)) * 2, "classification", False),
        ([f"{number:05}" for number in range(0, 300, 10)], "classification", False),
        ([f"2024-03-{day:02}" for day in range(1, 30)], "classification", False),
    ],
)
def test_the_task_follows_from_the_targets_values(cells, task, is_in_doubt):
    file = with_target(cells)
    assert read(file).table.task == task
    assert ("target_may_be_quantity" in warnings(file)) == is_in_doubt
    for options in ({"task": "classification"}, {"categorical": ["y"]}):
        assert read(file, **options).table.task == "classification"
        assert "target_may_be_quantity" not in warnings(file, **options)


def test_a_word_among_prices_does_not_turn_them_into_classes():
    file = with_target([*range(100, 400, 10), "ask", "ask", "ask"])
    assert refusal(file).code == "not_a_number"
    assert read(file, missing=["ask"]).table.task == "regression"


@pytest.mark.parametrize(("cells", "task"), [(range(2), "regression"), (range(5, 50), "classification")])
def test_a_download_keeps_its_task(cells, task):
    table = read(with_target(cells), task=task).table
    assert fingerprint(read(table_as_parquet(table)).table) == fingerprint(table)

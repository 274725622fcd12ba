import pytest

from gaintree.web.advice import reword


@pytest.mark.parametrize(
    ("message", "text", "fields"),
    [
        (
            "If this row is not the header, send skip= or header=false.",
            "If this row is not the header, choose “Lines to skip” or “Header row: No”.",
            ["skip", "header"],
        ),
        ("Send it with format=xlsx.", "Choose “File format: xlsx”.", ["format"]),
        (
            "Send decimal=, or decimal=. to say.",
            "Choose “Decimal mark: Comma” or “Decimal mark: Point” to say.",
            ["decimal"],
        ),
        ('Try "costs": {"a":2,"b":9} in options.', 'Try 2 for "a", 9 for "b".', ["costs"]),
        ("Use target=, or stop.", "Use “Column to predict”, or stop.", ["target"]),
        ("Add it to missing=.", "Add it to “Missing values”.", ["missing"]),
        ("List it under options.ignore.", "List it under “Columns to ignore”.", ["ignore"]),
        ("max_depth is 0. Raise it.", "“Most levels” is 0. Raise it.", ["max_depth"]),
        ("validation.folds: Must be 2 or more.", "“Folds”: Must be 2 or more.", ["folds"]),
    ],
)
def test_an_option_becomes_the_label_of_its_field(message, text, fields):
    assert reword({"message": message}) == (text, fields)


def test_users_text_stays_as_it_is():
    message = """Column "max_depth" has 'skip=3' in a run's rows."""
    assert reword({"message": message}) == (message, [])

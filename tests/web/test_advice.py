import ast
import re
from pathlib import Path

import pytest

from gaintree.web.advice import PHRASES, reword
from gaintree.web.wording import spell_out

SERVICE = Path(__file__).parents[2] / "service"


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
        ("If so, send task=regression.", "If so, choose “Read as: Numbers”.", ["task"]),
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


def texts_in(folder):
    """The pieces of text in its code, but for those of the pages."""
    files = [path for path in folder.rglob("*.py") if SERVICE / "web" not in path.parents]
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_text())))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def test_every_phrase_that_is_reworded_is_still_said():
    said = "\n".join(texts_in(SERVICE))
    assert [phrase for phrase in PHRASES if phrase not in said] == []


def test_no_advice_on_reading_a_table_asks_for_a_parameter():
    reworded = [reword({"message": text}).text for text in texts_in(SERVICE / "table") if text]
    asked = {name for text in reworded for name in re.findall(r"(?:[Ss]end|with|in|to) (\w+)=", text)}
    assert asked == set()


def test_a_summary_has_words_for_criteria_and_metrics_but_keeps_users_names():
    summary = "auto beats v_per_value (max_depth=2) on auto mpg, so try roc_auc."
    assert spell_out(summary, kept=["auto mpg"]) == (
        "Automatic beats V per value (most levels=2) on auto mpg, so try ROC AUC."
    )

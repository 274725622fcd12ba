"""The rules of one class, and how the forms for reading word costs and shrinkage."""

import json
from dataclasses import replace

import pytest

from gaintree.errors import Refusal
from gaintree.export import export, node_lines
from tests.export.probes import grow


def customers(**options):
    """8% leave: 25% of those who pay monthly, 10% of the yearly ones, and 1 in 400 of the rest."""
    plans = {"monthly": (200, 50), "yearly": (50, 5), "lifetime": (400, 1), "trial": (50, 0)}
    plan = [name for name, (rows, _) in plans.items() for _ in range(rows)]
    left = ["yes" if row < leavers else "no" for rows, leavers in plans.values() for row in range(rows)]
    return grow({"plan": plan, "left": left}, **options)


def lines(tree, format, **options):
    return export(tree, format, **options).decode().splitlines()


def test_a_class_that_no_leaf_answers_still_has_its_likeliest_segments():
    assert lines(customers(), "rules", class_="yes") == [
        "IF plan = monthly THEN left = yes"
        " (rows 200, precision 0.250, lift 3.12, cumulative recall 0.893; the tree answers no)",
        "IF plan = yearly THEN left = yes"
        " (rows 50, precision 0.100, lift 1.25, cumulative recall 0.982; the tree answers no)",
    ]


def test_every_leaf_that_answers_the_class_is_listed_even_below_chance():
    plans = [line.split()[3] for line in lines(customers(), "rules", class_="NO")]
    assert plans == ["trial", "lifetime", "yearly", "monthly"]


def test_a_single_leaf_is_still_a_rule():
    assert lines(customers().trimmed(0), "rules", class_="yes") == [
        "IF TRUE THEN left = yes"
        " (rows 700, precision 0.080, lift 1.00, cumulative recall 1.000; the tree answers no)"
    ]


def test_an_unknown_class_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match=r'no class "maybe"\. Its classes are "no", "yes"\.') as refused:
        export(customers(), "rules", class_="maybe")
    assert refused.value.code == "unknown_class"


@pytest.mark.parametrize(
    ("format", "option", "message"),
    [
        ("text", "class_", "class applies only to format=rules"),
        ("rules", "keep", "keep applies only to format=sql"),
    ],
)
def test_an_option_of_another_format_is_refused(format, option, message):
    with pytest.raises(Refusal, match=message):
        export(customers(), format, **{option: "yes"})


def test_a_leaf_that_answers_a_minority_gives_its_share():
    tree = customers(costs={"yes": 5})
    assert lines(tree, "text") == [
        "plan = lifetime: no (99.8% of 400)",
        "plan = monthly: yes (25% of 200)",
        "plan = trial: no (100% of 50)",
        "plan = yearly: no (90% of 50)",
    ]
    assert node_lines(tree, 2) == ("yes", "25% of 200")
    assert lines(tree, "rules", class_="yes")[0].endswith("lift 3.12, cumulative recall 0.893)")


def test_adjusted_probabilities_stand_beside_the_real_rows():
    tree = customers()
    tree = replace(tree, adjusted_probabilities=(tree.probabilities + tree.probabilities[0]) / 2)
    assert lines(tree, "text")[1] == "plan = monthly: no (200/50), probability 0.835"
    assert lines(tree, "rules")[1].endswith("(support 200, confidence 0.750, probability 0.835)")
    assert node_lines(tree, 3) == ("no", "100% of 50, p = 0.96")
    monthly = json.loads(export(tree, "nested"))["children"][1]
    assert monthly["counts"] == [150, 50]
    assert monthly["probabilities"] == pytest.approx([0.835, 0.165])

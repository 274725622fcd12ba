import json
import random

import pytest

from gaintree.errors import Refusal
from gaintree.table import (
    Changes,
    Limits,
    ReadOptions,
    fingerprint,
    make_version,
    pack,
    table_as_records,
    unpack,
)
from tests.table.reading import read, stream


def version(parent, rows=None, drop=(), keep_last=None, limits=Limits(), **options):
    parent = read(parent) if isinstance(parent, str) else parent
    return make_version(
        parent, rows and stream(rows), ReadOptions(**options), Changes(drop, keep_last), limits
    )


def refused(*arguments, **options):
    with pytest.raises(Refusal) as caught:
        version(*arguments, **options)
    return caught.value


def cells(upload, name):
    return [row[name] for row in table_as_records(upload.table, 0, upload.table.rows)]


def codes(upload):
    return {warning["code"] for warning in upload.warnings}


KINDS = {
    "count": lambda draw: str(draw.randrange(400)),
    "grade": lambda draw: str(draw.randrange(4)),
    "size": lambda draw: str(draw.randrange(-999, 999) * 2 + 0.5),
    "price": lambda draw: f"${draw.randrange(10**6) / 100:.2f}",
    "town": lambda draw: f"{draw.choice(['Åre', 'Bath', 'éze'])} {draw.randrange(120)}",
    "day": lambda draw: f"2024-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
    "y": lambda draw: draw.choice("0123"),
}


def random_rows(draw):
    """A column may be blank for a while, and so get its type from a later part."""
    starts = {name: 0 if name in ("y", "grade") else draw.choice([0, 0, 20, 10**6]) for name in KINDS}
    return [
        {
            name: make(draw) if row >= starts[name] and (row < 3 or draw.random() > 0.1) else None
            for name, make in KINDS.items()
        }
        for row in range(draw.choice([12, 60, 700]))
    ]


def as_csv(rows, names=KINDS):
    return "\n".join([",".join(names), *(",".join(row[name] or "" for name in names) for row in rows)])


@pytest.mark.parametrize("seed", range(60))
def test_a_table_has_one_fingerprint_however_it_was_put_together(seed):
    draw = random.Random(seed)
    rows = random_rows(draw)
    first, second = sorted(draw.randint(3, len(rows)) for _ in range(2))
    target = draw.choice(["y", "y", "grade"])
    if target != "y":  # a parent has left out the rows that lack its own target
        rows = [row | {"y": row["y"] or "0"} for row in rows]
    drop, keep_last = draw.sample(["size", "price"], draw.randrange(3)), draw.choice([None, 5, 40, 300])
    types = {"categorical": draw.sample(["count", "day"], draw.randrange(3))}
    types |= {"numeric": [] if "size" in drop else ["size"], "task": draw.choice([None, "regression"])}

    made = read(as_csv(rows[:first]), categorical=draw.choice([[], ["size"]]))
    made = version(made, draw.choice([as_csv, json.dumps])(rows[first:second]) if second > first else None)
    last = draw.choice([as_csv, json.dumps])(rows[second:]) if second < len(rows) else None
    made = version(made, last, drop, keep_last, target=target, **types)

    kept = [row for row in rows if row[target]][-(keep_last or len(rows)) :]
    whole = read(as_csv(kept, [name for name in KINDS if name not in drop]), target=target, **types)
    assert table_as_records(made.table, 0, len(rows)) == table_as_records(whole.table, 0, len(rows))
    assert fingerprint(made.table) == fingerprint(unpack(pack(made.table))) == fingerprint(whole.table)
    assert made.table.conventions.units == whole.table.conventions.units


def test_new_rows_are_read_by_the_parents_rules():
    parent = read("kg;day;wet;y\n1,5;25.03.2024;True;1\n-;26.03.2024;False;0\n", missing=["-"])
    made = version(parent, "Y;WET;day;kg\n1,0;TRUE;01.02.2024;1.250\n2;-;02.02.2024;-\n")
    assert cells(made, "kg") == [1.5, None, 1250, None]
    assert cells(made, "day")[2:] == ["2024-02-01", "2024-02-02"]
    assert cells(made, "wet") == ["True", "False", "True", None]
    assert made.table.classes == ["0", "1", "2"]


def test_a_new_category_is_added_as_an_upload_would_spell_it():
    made = version("sky,gene,y\nsun,AA,a\n", "sky,gene,y\nFog,Aa,a\nfog,aa,a\nfog,AA,a\nSUN,AA,a\n")
    assert cells(made, "sky") == ["sun", "fog", "fog", "fog", "sun"]
    assert cells(made, "gene") == ["AA", "Aa", "aa", "AA", "AA"]


def test_a_json_number_finds_its_code():
    made = version("zip,y\n02134,a\n01002,a\n", '[{"zip": 2134, "y": "a"}, {"zip": "1002", "y": "a"}]')
    assert cells(made, "zip") == ["02134", "01002", "02134", "1002"]


def test_a_word_among_numbers_is_refused_until_the_column_is_categorical():
    parent, rows = "doors,y\n2,a\n4,b\n", "doors,y\n4,a\n5more,b\n"
    assert "Line 3" in str(refused(parent, rows))
    assert "categorical=" in str(refused(parent, rows))
    assert cells(version(parent, rows, categorical=["doors"]), "doors") == ["2", "4", "4", "5more"]


def test_a_spelling_that_is_lost_is_reported():
    as_numbers = read("zip,y\n02134,a\n90210,b\n", numeric=["zip"])
    retyped = version(as_numbers, categorical=["zip"])
    assert cells(retyped, "zip") == ["2134", "90210"]
    assert "spelling_not_kept" in codes(retyped)
    assert "codes_read_as_numbers" in codes(version(as_numbers, "zip,y\n01002,a\n"))
    assert "codes_read_as_numbers" not in codes(version(as_numbers, "zip,y\n10002,a\n"))


def test_a_marker_lets_categories_become_numbers():
    parent = 'cost,y\n"$1,200.50",a\nask,b\nask,a\n'
    assert str(refused(parent, numeric=["cost"])).startswith('The parent\'s row 2, column "cost"')
    made = version(parent, "cost,y\n$7,b\n", numeric=["cost"], missing=["ask"])
    assert cells(made, "cost") == [1200.5, None, None, 7]
    assert (made.table.conventions.units, made.table.conventions.missing) == ({"cost": "$"}, ("ask",))


def test_another_target_gets_its_task_from_its_values():
    parent = "price,rooms,y\n" + "".join(f"{row * 7},{row % 3 or ''},a\n" for row in range(30)) + "1,1,\n"
    assert version(parent, target="price").table.task == "regression"
    rooms = version(parent, target="rooms")
    assert (rooms.table.classes, rooms.table.rows, rooms.reading["rows_left_out"]) == (["1", "2"], 20, 10)
    assert {"rows_without_target", "rows_not_kept"} <= codes(rooms)


def test_the_new_rows_need_every_column_that_is_kept_and_may_have_more():
    parent = "a,b,y\n1,2,x\n"
    assert refused(parent, "a,y\n3,z\n").code == "missing_column"
    assert str(refused(parent, "a,other,y\n3,4,z\n")).endswith('The unused columns are "other".')
    assert list(version(parent, "a,y\n3,z\n", drop=["b"]).table.by_name) == ["a", "y"]
    assert "columns_left_out" in codes(version(parent, "a,b,c,y\n3,4,5,z\n"))
    assert "columns_left_out" not in codes(version(parent, "a,b,c,y\n3,4,5,z\n", drop=["c"]))


def test_totals_and_rows_without_a_target_are_left_out_of_the_new_rows():
    made = version("who,n,y\nan,1,x\n", "who,n,y\nbo,2,x\ncy,3,\ndi,4,z\nTotal,9,\n")
    assert (cells(made, "n"), made.reading["rows_left_out"]) == ([1, 2, 4], 2)
    assert {warning["code"]: warning.get("line") for warning in made.warnings} == {
        "totals_row": 5,
        "rows_without_target": 3,
    }


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"drop": ["y"]}, "bad_option"),
        ({"drop": ["a,b"]}, "single_column"),
        ({"drop": ["nope"]}, "unknown_column"),
        ({"target": "c"}, "unknown_column"),
        ({"task": "regression"}, "not_a_number"),
        ({"limits": Limits(classes=1)}, "too_many_classes"),
        ({"limits": Limits(cells=5)}, "too_many_cells"),
    ],
)
def test_refusals(options, code):
    assert refused("a,b,y\n1,2,x\n", "a,b,c,y\n3,4,5,z\n", **options).code == code


def test_a_version_that_changes_nothing_says_so():
    parent = "x,y\n1,a\n2,b\n"
    assert "same_as_parent" in codes(version(parent, keep_last=5))
    assert "same_as_parent" not in codes(version(parent, keep_last=1)) | codes(version(parent, parent))


def test_a_doubt_about_the_task_lasts_until_it_is_settled():
    parent = read("x,y\n" + "".join(f"a,{price}\n" for price in range(100, 220, 10)))
    assert "target_may_be_quantity" in codes(version(parent, "x,y\nb,95\n"))
    settled = version(parent, "x,y\nb,95\n", task="regression")
    assert (settled.table.quantities[-1], codes(settled)) == (95, set())


def weekly_rows(week, minutes=lambda value: value):
    draw = random.Random(week)
    lines = [f"{week},{minutes(draw.randrange(1, 500))},{draw.choice('ab')}\n" for _ in range(40)]
    return "week,minutes,y\n" + "".join(lines)


def test_rows_that_the_parent_has_already_are_noticed():
    history = version(version(weekly_rows(1), weekly_rows(2)), weekly_rows(3))

    assert "rows_added_twice" in codes(version(history, weekly_rows(2))) & codes(
        version(history, weekly_rows(3))
    )
    assert "rows_added_twice" not in codes(history) | codes(version(history, weekly_rows(3) + "3,7,a\n"))


@pytest.mark.parametrize(
    ("minutes", "named"),
    [(lambda value: value, []), (lambda value: value * 60, ["minutes"]), (lambda value: "", ["minutes"])],
)
def test_a_column_that_is_blank_or_in_another_unit_is_named_but_not_a_counter(minutes, named):
    made = version(weekly_rows(1), weekly_rows(2, minutes))

    assert [each["column"] for each in made.warnings if each["code"] == "new_rows_differ"] == named

"""Imports damaged tree documents. Each may be refused, but one that is accepted must work everywhere.

NUMBA_BOUNDSCHECK=1 python -m tests.tree.fuzz SECONDS [FIRST_SEED]
"""

import ast
import copy
import faulthandler
import itertools
import json
import logging
import random
import sqlite3
import sys
import tempfile
import time
import traceback
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np

from gaintree.app import create_app
from gaintree.errors import Refusal
from gaintree.evaluate import EvaluatedTree, check_evaluation, evaluate_trees, profile_training
from gaintree.export import FORMATS
from gaintree.jobs import migrate
from gaintree.learn import Learner
from gaintree.settings import Settings
from gaintree.table import describe, table_as_csv
from gaintree.tree import predict, predict_values, write_document
from tests.export.probes import AWKWARD, as_rows, mixed_prices, mixed_table
from tests.support.conformance import ConformingClient

MARKUP = "<script>alert(1)</script>"
TEXTS = [
    *AWKWARD,
    MARKUP,
    "",
    " ",
    "?",
    "\0",
    "\x1b",
    "\uffff",
    "e\u0301",
    "ß",
    "İ",
    "x" * 70_000,
    "*/",
    "^a.*$",
]
TEXTS += ["nodes", ',"nodes":[{"id":', "size", "class", "city 1", "a", "A", "1", "1.0", "true", "NA", "1e999"]
TEXTS += ["in", "<=", ">", "numeric", "date", "categorical", "regression", "classification", "balanced"]
TEXTS += ["0001-01-01", "9999-12-31T23:59:59.9999", "2020-01-20T01:02+03:00", "20200120", "2020-13-01"]
TEXTS += [".", ",", "$", "%", "kg", "°C", "x/(", "%d/%m/%Y", "%Y%m%d%", "%Y%m%d%d", "%c", "DD/MM/YYYY"]
NUMBERS = [0, 1, 2, -1, -0.0, 0.5, 1e-7, 1e-200, 5e-324, 1e15, 1e99, 1e200, -1.7976931348623157e308]
NUMBERS += [2**31, 2**53 + 1, 2**63, 2**64, -(2**63), 10**40, 253402300799999]
FIELDS = ["missing", "raised", "split", "probabilities", "mean", "categories", "classes", "task", "costs"]
FIELDS += ["shrinkage", "units", "float32", "value", "values", "weight_column", "step", "nodes", "a", "size"]
LEARNERS = [
    (mixed_table, "gain_ratio", {}),
    (mixed_table, "gini", {"categorical_splits": "grouped", "missing_values": "best_side"}),
    (mixed_table, "auto", {"shrinkage": 20, "costs": {"b": 4, "c": {"a": 0.5}}}),
    (mixed_table, "gini", {"max_depth": 0}),
    (mixed_prices, "variance", {}),
    (mixed_prices, "auto", {"shrinkage": 20, "missing_values": "best_side"}),
]


@cache
def samples():
    """Each is a table, its CSV, and the document of a small tree."""
    made = []
    for make_table, criterion, options in LEARNERS:
        table = make_table()
        tree = Learner(table, criterion, {"max_leaves": 24, **options}).fit()
        tree = replace(tree, training=profile_training(tree, table), built_with={"gaintree": "1"})
        made.append((table, b"".join(table_as_csv(table)), json.loads(write_document(tree))))
    return made


def any_value(dice):
    text, number = dice.choice(TEXTS), dice.choice(NUMBERS)
    deep = json.loads("[" * 300 + "]" * 300)
    others = [None, True, False, [], {}, [text], [number], {text: number}, {text: {text: text}}, deep]
    return dice.choice([text, number, dice.choice(others)])


def similar_value(value, dice):
    if isinstance(value, str):
        return dice.choice(TEXTS)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return dice.choice([dice.choice(NUMBERS), value + 1, value - 1, -value, value * 1.0])
    return any_value(dice)


def change_one_place(document, dice):
    owner = document["nodes"] if dice.random() < 0.4 and isinstance(document.get("nodes"), list) else document
    while owner:
        keys = list(owner) if isinstance(owner, dict) else range(len(owner))
        key, other = dice.choice(keys), dice.choice(keys)
        if isinstance(owner[key], dict | list) and owner[key] and dice.random() < 0.9:
            owner = owner[key]
            continue
        match dice.randrange(10):
            case 0:
                del owner[key]
            case 1:
                owner[key], owner[other] = owner[other], owner[key]
            case 2 if isinstance(owner, list):
                owner.insert(key, copy.deepcopy(owner[other]))
            case 2:
                owner[dice.choice(FIELDS)] = any_value(dice)
            case 3:
                owner[key] = any_value(dice)
            case _:
                owner[key] = similar_value(owner[key], dice)
        return


def rewritten(value, change, key=None):
    """With `change(key, value)` of every text and number. A key that is a name changes like that name."""
    if isinstance(value, dict):
        keeps_keys = key != "attributes" and key != "costs"
        return {k if keeps_keys else change(key, k): rewritten(v, change, k) for k, v in value.items()}
    if isinstance(value, list):
        return [rewritten(item, change, None if key == "attributes" else key) for item in value]
    return change(key, value)


def change_everywhere(document, dice):
    """Changes that keep a document consistent, and so reach the code behind the checks."""
    name = dice.choice(["a", "b", "size", "seen", "city", "city 0", "city 3", "class", document["criterion"]])
    text, number = dice.choice(TEXTS), dice.choice(NUMBERS)
    scaled = dice.choice([("counts", "weight"), ("value", "mean", "interval", "deviation"), ("deviation",)])
    markers, unit = dice.sample(TEXTS, 3), dice.choice(TEXTS)

    def scale(key, value):
        return value * float(number) if key in scaled and type(value) in (int, float) else value

    match dice.randrange(6):
        case 0 | 1:
            return rewritten(document, lambda _, value: text if value == name else value)
        case 2:
            return rewritten(document, scale)
        case 3:
            return rewritten(
                document, lambda key, value: text if key == "value" and isinstance(value, str) else value
            )
        case 4:
            changes = [
                {"missing": markers},
                {"units": {"size": unit}},
                {"float32": [name]},
                {"date_format": text},
            ]
            return document | {"reading": document["reading"] | dice.choice(changes)}
        case _:
            return {key: value for key, value in document.items() if key not in ("summary", "training")}


def try_case(client, seed):
    """Whether the document was accepted."""
    dice = random.Random(seed)
    table, csv, document = dice.choice(samples())
    document = copy.deepcopy(document)
    for _ in range(everywhere := dice.choice([0, 0, 1, 2])):
        document = change_everywhere(document, dice)
    for _ in range(dice.choice([0, 0, 1] if everywhere else [1, 1, 1, 2, 5])):
        change_one_place(document, dice)
    answer = client.post("/v1/trees", data=json.dumps(document))
    assert answer.status_code in (201, 400, 422), answer.text
    if answer.status_code == 201:
        use(client, answer.json["id"], table, csv)
    return answer.status_code == 201


def use(client, tree_id, table, csv):
    def ask(path, body=None):
        answer = client.open(path, method="POST" if body else "GET", data=body)
        assert answer.status_code < 500, path
        return answer.data if answer.status_code < 400 else None

    url, tree = f"/v1/trees/{tree_id}", client.application.extensions["backend"].trees.parsed(tree_id)
    cells = check_kernels(tree)
    ask(f"{url}/predictions?explain=true", json.dumps({"rows": as_rows(tree, cells[:, :4])}))
    for path in ("predictions.csv", "drift"):
        ask(f"{url}/{path}", csv)
    with suppress(Refusal):
        metric = check_evaluation([tree], describe(table), None)
        evaluate_trees([EvaluatedTree(tree_id, tree, "it")], table, metric)
    for path in ("", "?max_depth=1", f"/diff/{tree_id}"):
        assert ask(url + path)
    for path in ("", "/nodes/0", "/nodes/0/branches"):
        assert MARKUP.encode() not in (ask(f"/trees/{tree_id}{path}") or b"")
    check_exports(tree, {format: ask(f"{url}/export?format={format}") for format in FORMATS})
    assert client.delete(url).status_code == 204


def check_kernels(tree):
    """Gives the cells that it tried: missing ones, unseen categories, and values of all sizes."""
    random = np.random.default_rng(0)
    choices = {"numeric": [-1e308, -1, 0, 1, 1e308], "date": [0, 1.579e12, 1.581e12, 2e14]}
    lines = [choices.get(each.type, range(-1, len(each.categories))) for each in tree.inputs]
    cells = np.array([random.choice([*line, np.nan, np.nan], 50) for line in lines]).reshape(-1, 50)
    if tree.estimates:
        assert np.isfinite(predict_values(tree, cells)).all()
    else:
        np.testing.assert_allclose(predict(tree, cells)[1].sum(axis=1), 1, atol=1e-4)
    return cells


def check_exports(tree, exports):
    """Each must parse, so no text has broken out of its place."""
    ElementTree.fromstring(exports["svg"])
    assert MARKUP.encode() not in exports["svg"]
    assert len(exports["rules"].splitlines()) == tree.leaves
    ast.parse(exports["python"])
    if exports["pmml"]:
        ElementTree.fromstring(exports["pmml"])
    columns = {each.name.lower(): each.name.replace('"', '""') for each in tree.inputs}
    if exports["sql"] and len(columns) == len(tree.inputs):
        with closing(sqlite3.connect(":memory:")) as database:
            names = "".join(f', "{name}"' for name in columns.values())
            database.execute(f"CREATE TABLE input (position{names})")
            database.execute("INSERT INTO input DEFAULT VALUES")
            [(prediction,)] = database.execute(exports["sql"].decode())
            assert prediction is not None


def main(seconds, first_seed=0):
    logging.getLogger().addHandler(logging.StreamHandler(sys.stdout))
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Settings(database_url=f"sqlite:///{folder}/gaintree.db"))
        app.test_client_class = ConformingClient
        migrate(app.extensions["backend"].database)
        samples()
        client, deadline, accepted, failures = app.test_client(), time.monotonic() + seconds, 0, 0
        for seed in itertools.count(first_seed):
            if time.monotonic() > deadline:
                break
            faulthandler.dump_traceback_later(120, exit=True)
            try:
                accepted += try_case(client, seed)
            except Exception:
                failures += 1
                print(f"Seed {seed}: {traceback.format_exc(-3)}", flush=True)
    print(f"{seed - first_seed:,} documents in {time.process_time():.0f} s of processor time")
    print(f"{accepted:,} accepted, {failures} failures")
    return failures


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])) > 0)

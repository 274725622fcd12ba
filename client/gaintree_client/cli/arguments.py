"""The commands and their options. One that is not given is left out, so the service's default holds."""

import json
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from ..client import DEFAULT_URL
from . import commands, lists

_EXAMPLES = """examples:
  gaintreectl build customers.csv --target churn --alias churn
  gaintreectl predict @churn new.csv --keep id > scores.csv
  gaintreectl compare customers.csv --target churn --metric roc_auc"""
_FILE = "a file, or - for standard input"
_DATA = "a file, - for standard input, or a dataset's id"
_TREE = "a tree's id, or @alias"
_EXPORTS = "text, rules, nested, dot, svg, sql, python, pmml, or json for the document that import takes"


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="gaintreectl",
        description="Builds and uses decision trees on a Gaintree service.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        argument_default=SUPPRESS,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('gaintree-client')}")
    _add_common(parser)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, command: Callable[..., Any]) -> ArgumentParser:
        about = command.__doc__
        added = subparsers.add_parser(name, help=about, description=about, argument_default=SUPPRESS)
        added.set_defaults(command=command)
        _add_common(added)
        return added

    _add_learning_commands(add)
    _add_tree_commands(add)
    _add_storage_commands(add)
    return parser


def _add_learning_commands(add: Callable[..., ArgumentParser]) -> None:
    build = add("build", commands.build)
    build.add_argument("data", nargs="?", default="-", help=_DATA)
    build.add_argument("-c", "--criterion", help="auto unless told; `list criteria` has the others")
    build.add_argument("--alias", help="a name to give the tree, or to move to it")
    _add_building(build)

    gains = add("gains", commands.gains)
    gains.add_argument("data", nargs="?", default="-", help=f"{_DATA}; or with --node, a tree")
    gains.add_argument("--node", type=int, help="a node of the tree, where 0 is the root")
    _add_uploading(gains)

    compare = add("compare", commands.compare)
    compare.add_argument("data", nargs="*", default=["-"], help=_DATA)
    compare.add_argument("-c", "--criteria", type=_commas, action="extend", metavar="NAME,NAME")
    compare.add_argument("--grid", type=_grid_line, action="append", metavar="OPTION=VALUE,VALUE")
    _add_metric(compare)
    _add_building(compare)


def _add_tree_commands(add: Callable[..., ArgumentParser]) -> None:
    predict = add("predict", commands.predict)
    predict.add_argument("tree", help=_TREE)
    predict.add_argument("data", nargs="?", default="-", help=_FILE)
    predict.add_argument(
        "--keep", action="append", metavar="COLUMN", help="a column to repeat, such as an id"
    )
    predict.add_argument("--explain", action="store_true", help="with --json, add each row's paths")
    _add_reading(predict)

    evaluate = add("evaluate", commands.evaluate)
    evaluate.add_argument("trees", nargs="+", metavar="tree", help=_TREE)
    evaluate.add_argument("data", help=_DATA)
    _add_metric(evaluate)
    _add_reading(evaluate)

    promote = add("promote", commands.promote)
    promote.add_argument("tree", help=f"the challenger: {_TREE}")
    promote.add_argument("alias")
    promote.add_argument("data", nargs="?", default="-", help=f"rows that neither was trained on: {_DATA}")
    promote.add_argument("--check", action="store_true", help="exit with 3 if it is not promoted")
    _add_metric(promote)
    _add_reading(promote)

    drift = add("drift", commands.drift)
    drift.add_argument("tree", help=_TREE)
    drift.add_argument("data", nargs="?", default="-", help=_FILE)
    drift.add_argument("--check", action="store_true", help="exit with 3 if an attribute has drifted")
    _add_reading(drift)

    export = add("export", commands.export)
    export.add_argument("tree", help=_TREE)
    export.add_argument("-f", "--format", default="text", help=_EXPORTS)
    export.add_argument("--max-depth", type=int, metavar="N")
    export.add_argument("--class", metavar="CLASS", help="for rules: those that find this class, best first")
    export.add_argument("--table", help="for sql: the table to read")
    export.add_argument("--keep", action="append", metavar="COLUMN", help="for sql: a column to select too")
    export.add_argument("--probabilities", action="store_true", help="for sql: select these too")
    export.add_argument("--interval", action="store_true", help="for sql, in regression: select its ends too")

    alias = add("alias", commands.alias)
    alias.add_argument("alias")
    alias.add_argument("tree", nargs="?", default=None, help=_TREE)

    add("rollback", commands.rollback).add_argument("alias")


def _add_storage_commands(add: Callable[..., ArgumentParser]) -> None:
    upload = add("upload", commands.upload)
    upload.add_argument("data", nargs="?", default="-", help=_FILE)
    _add_uploading(upload)

    append = add("append", commands.append)
    append.add_argument("dataset", help="a dataset's id")
    append.add_argument("data", nargs="?", default="-", help=_FILE)
    append.add_argument("--keep-last", type=int, metavar="ROWS")
    append.add_argument("--drop", action="append", metavar="COLUMN")
    _add_uploading(append)

    imports = add("import", commands.import_tree)
    imports.add_argument("data", nargs="?", default="-", help=_FILE)
    _add_labels(imports)

    listing = add("list", lists.list_items)
    listing.add_argument("kind", nargs="?", default="trees", choices=lists.COLUMNS)
    listing.add_argument("-n", "--limit", type=_count, default=None, metavar="N", help="only the first N")
    listing.add_argument("--name")
    listing.add_argument("--tag", action="append")
    listing.add_argument("--where", type=_assignment, action="append", default=[], metavar="FILTER=VALUE")

    delete = add("delete", commands.delete)
    delete.add_argument("kind", choices=commands.DELETABLE)
    delete.add_argument("id")
    delete.add_argument("--cascade", action="store_true", help="also delete whatever depends on it")


def _add_common(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for every command")
    group.add_argument("--url", help=f"the service; else GAINTREE_URL, or {DEFAULT_URL}")
    group.add_argument("--key", help="GAINTREE_KEY is safer, since other users can see a command line")
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument(
        "-q", "--quiet", action="store_true", help="print only the ids of what is made or listed"
    )


def _add_labels(parser: ArgumentParser) -> None:
    parser.add_argument("--name")
    parser.add_argument("--tag", action="append", dest="tags", metavar="TAG")


def _add_metric(parser: ArgumentParser) -> None:
    parser.add_argument("-m", "--metric", help="accuracy or r2 unless told; also roc_auc, log_loss, mae, ...")
    parser.add_argument("--rope", type=float, help="the largest difference that does not matter")


def _add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading a file")
    group.add_argument("--format", help="csv, tsv, json, jsonl, parquet, xlsx or arff")
    group.add_argument("--encoding", help="if it is not UTF-8")
    group.add_argument("--delimiter", help="one character, tab or space")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help=". or ,")
    group.add_argument("--date-format", metavar="PATTERN", help="such as DD/MM/YYYY")
    group.add_argument("--header", choices=["true", "false"], help="whether the first row has the names")
    group.add_argument("--skip", type=int, metavar="LINES", help="above the header")
    group.add_argument("--sheet", help="by name, or by number from 1")
    group.add_argument("--missing", action="append", metavar="MARKER", help="also means a missing value")


def _add_uploading(parser: ArgumentParser) -> None:
    parser.add_argument("-t", "--target", metavar="COLUMN", help="what to predict; the last unless told")
    parser.add_argument("--task", choices=["classification", "regression"])
    parser.add_argument("--categorical", action="append", metavar="COLUMN")
    parser.add_argument("--numeric", action="append", metavar="COLUMN")
    parser.add_argument("--fold-case", choices=["true", "false"], help="merge values that differ by case")
    _add_labels(parser)
    _add_reading(parser)


def _add_building(parser: ArgumentParser) -> None:
    _add_uploading(parser)
    tree = parser.add_argument_group("the tree")
    tree.add_argument("--max-depth", type=int, metavar="N")
    tree.add_argument("--max-leaves", type=int, metavar="N")
    tree.add_argument("--min-cases", type=float, metavar="N")
    tree.add_argument("--ignore", action="append", metavar="COLUMN")
    tree.add_argument(
        "--cost", type=_cost, action="append", metavar="CLASS=COST", help="of missing that class"
    )
    tree.add_argument(
        "-o", "--option", type=_option, action="append", metavar="NAME=VALUE", help="such as pruning=none"
    )
    validation = parser.add_argument_group("its validation")
    validation.add_argument("--folds", type=int, metavar="N", help="10 unless told")
    validation.add_argument("--repeats", type=int, metavar="N")
    validation.add_argument("--holdout", type=float, metavar="SHARE")
    validation.add_argument("--seed", type=int, metavar="N")
    validation.add_argument("--group-by", metavar="COLUMN")
    validation.add_argument("--time-column", metavar="COLUMN")
    validation.add_argument("--no-validation", action="store_const", const=None, dest="validation")


def _assignment(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"{text!r} has no =")
    return name, value


def _option(text: str) -> tuple[str, Any]:
    name, value = _assignment(text)
    return name, _json_or_text(value)


def _grid_line(text: str) -> tuple[str, list[Any]]:
    name, values = _assignment(text)
    return name, [_json_or_text(value) for value in _commas(values)]


def _cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")  # a class may hold the sign, as <=50K does
    with suppress(ValueError):
        if name:
            return name, float(cost)
    raise ArgumentTypeError(f"{text!r} is not like yes=10")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a count")
    return int(text)


def _commas(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text

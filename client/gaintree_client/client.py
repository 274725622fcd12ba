"""The client: everything that starts from nothing but the service's address."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any, Self, TypeVar

from .connection import Connection, Document, segment
from .errors import warn_of
from .options import as_list, categorical_option, column_name, given, plan, reading_for, tags_as_words
from .promotion import Promotion, promote
from .resources.aliases import Alias
from .resources.base import Resource, id_of
from .resources.datasets import Dataset
from .resources.jobs import Evaluation, Experiment, Run
from .resources.reports import Comparison
from .resources.trees import Tree
from .rows.bodies import Rows, open_body
from .rows.classes import Target

DEFAULT_URL = "http://127.0.0.1:8000"
_ID = re.compile("[0-9a-f]{24}")
_LARGEST_PAGE = 1000
_ADVICE_ON_TRAINING = ("id_column", "constant_column", "empty_column", "target_leak")

Kind = TypeVar("Kind", bound=Resource)
TreeLike = Tree | Alias | str
"""A tree, an alias, a tree's id or `@name`."""
Trees = TreeLike | Sequence[TreeLike]
Datasets = Dataset | str | Sequence[Dataset | str]


class Client:
    """A Gaintree service, at `url` or else at GAINTREE_URL, with `key` or else GAINTREE_KEY.

    A call is tried again for `retry_seconds` while the service is busy or restarting. A progress bar shows
    in a terminal or a notebook, unless `progress` says otherwise. Threads may share a client.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        retry_seconds: float = 120,
        progress: bool | None = None,
    ) -> None:
        url = url or os.environ.get("GAINTREE_URL") or DEFAULT_URL
        self.connection = Connection(url, key, retry_seconds, progress)
        """For an endpoint that has no method here."""
        self._targets: dict[str, Target] = {}
        """By dataset, the target as the caller had it, so that predictions get the same type."""

    def upload(self, rows: Rows, target: str | None = None, **options: Any) -> Dataset:
        """A new dataset from a pandas or Polars frame, a list of dicts, a path or an open file.

        The target is the last column unless told, and dicts must name it. The options include `name`, `tags`,
        `task`, `categorical`, `numeric` and `missing`, and for a file `delimiter` and `date_format`.
        """
        dataset = self._store(rows, options | {"target": column_name("target", target)})
        warn_of(dataset["warnings"])
        return dataset

    def upload_for(self, trees: Trees, rows: Rows, **options: Any) -> Dataset:
        """A dataset to evaluate these trees on, with their target, and read as their training rows were."""
        reading = reading_for(self._as_tree(tree).document for tree in as_list(trees))
        dataset = self._store(rows, reading | options)
        warn_of(note for note in dataset["warnings"] if note["code"] not in _ADVICE_ON_TRAINING)
        return dataset

    def build(self, dataset: Dataset | str, criterion: str | None = None, **options: Any) -> Tree:
        """Builds and validates a tree, and waits for it.

        The options are the builder's, such as `max_depth` and `costs`; the validation's, such as `folds`,
        `holdout` and `time_column`, or `validation=None` for none; and `name` and `tags`.
        """
        return Run._perform(self, _run_request(dataset, criterion, options)).tree

    def start_run(self, dataset: Dataset | str, criterion: str | None = None, **options: Any) -> Run:
        """Like `build`, without waiting."""
        return Run._start(self, _run_request(dataset, criterion, options))

    def predict(self, tree: TreeLike, rows: Rows, **options: Any) -> Any:
        """Like `Tree.predict`. It follows `@name` as that moves, and is all that a predict key may call."""
        return self._as_tree(tree).predict(rows, **options)

    def compare(
        self,
        datasets: Datasets,
        criteria: Sequence[str] | None = None,
        *,
        metric: str | None = None,
        rope: float | None = None,
        **options: Any,
    ) -> Comparison:
        """Runs each criterion on the same folds, waits, and compares them.

        `grid={"min_cases": [2, 10]}` tries values of other options. The rest is as for `build`.
        """
        experiment = Experiment._perform(self, _experiment_request(datasets, criteria, options))
        return experiment.comparison(metric, rope)

    def start_experiment(
        self, datasets: Datasets, criteria: Sequence[str] | None = None, **options: Any
    ) -> Experiment:
        """Like `compare`, without waiting."""
        return Experiment._start(self, _experiment_request(datasets, criteria, options))

    def compare_runs(
        self, runs: Sequence[Run | Tree | str], metric: str | None = None, rope: float | None = None
    ) -> Comparison:
        """Compares runs that have ended, or the runs of trees, by the validation that they have had."""
        ids = [run.run_id if isinstance(run, Tree) else id_of(run) for run in runs]
        return Comparison(self.connection.get("comparison", run=ids, metric=metric, rope=rope))

    def evaluate(self, trees: Trees, rows: Dataset | Rows, **options: Any) -> Evaluation:
        """Scores trees on labelled rows, tests each pair, and waits.

        Rows that are no Dataset yet go to `upload_for`. The options are `metric`, `rope`, `name` and `tags`.
        """
        return Evaluation._perform(self, self._evaluation_request(trees, rows, options))

    def start_evaluation(self, trees: Trees, rows: Dataset | Rows, **options: Any) -> Evaluation:
        """Like `evaluate`, without waiting."""
        return Evaluation._start(self, self._evaluation_request(trees, rows, options))

    def promote(self, challenger: TreeLike, alias: str, rows: Dataset | Rows, **options: Any) -> Promotion:
        """Moves the alias to the challenger only if that is clearly better on these labelled rows.

        An alias that does not exist yet is made. The options are those of `evaluate`.
        """
        return promote(self, id_of(challenger), alias.removeprefix("@"), rows, options)

    def set_alias(self, name: str, tree: TreeLike) -> Alias:
        """Makes or moves an alias, with no evaluation."""
        path = f"aliases/{segment(name.removeprefix('@'))}"
        return Alias(self, self.connection.request("PUT", path, document={"tree_id": id_of(tree)}).json())

    def rollback(self, alias: str) -> Alias:
        """Moves an alias back to the tree before. Each call goes further back."""
        return Alias._named(self, alias).rollback()

    def history(self, alias: str) -> list[Document]:
        """An alias's moves, newest first."""
        return Alias._named(self, alias).history()

    def import_tree(self, tree: Tree | Document | str | os.PathLike[str] | IO[Any], **labels: Any) -> Tree:
        """Stores a copy of a tree: one of another client, a tree's document, or a file that holds one."""
        document = tree.document if isinstance(tree, Tree) else tree
        with open_body(json.dumps(document).encode() if isinstance(document, dict) else document) as body:
            answer = body.post(self.connection, "trees", tags_as_words(labels))
        return Tree(self, answer.json(), is_whole=False)

    def dataset(self, id: str) -> Dataset:
        return self._fetch(Dataset, id)

    def run(self, id: str) -> Run:
        return self._fetch(Run, id)

    def tree(self, id: str) -> Tree:
        """By its id, or as `@name` the tree that the alias names now."""
        return self._fetch(Tree, id)

    def experiment(self, id: str) -> Experiment:
        return self._fetch(Experiment, id)

    def evaluation(self, id: str) -> Evaluation:
        return self._fetch(Evaluation, id)

    def alias(self, name: str) -> Alias:
        return self._fetch(Alias, name.removeprefix("@"))

    def datasets(self, **filters: Any) -> Iterator[Dataset]:
        """Newest first, through all pages, as every list is. It takes `name`, `tag`, `limit` and more."""
        return self._list(Dataset, filters)

    def runs(self, **filters: Any) -> Iterator[Run]:
        """The filters include `dataset_id` and `status`. They also take `sort="-accuracy"`."""
        return self._list(Run, filters)

    def trees(self, **filters: Any) -> Iterator[Tree]:
        return self._list(Tree, filters)

    def experiments(self, **filters: Any) -> Iterator[Experiment]:
        return self._list(Experiment, filters)

    def evaluations(self, **filters: Any) -> Iterator[Evaluation]:
        return self._list(Evaluation, filters)

    def aliases(self, **filters: Any) -> Iterator[Alias]:
        return self._list(Alias, filters)

    def criteria(self, **filters: Any) -> list[Document]:
        """Each with its `name`, `task`, `formula` and `description`."""
        return list(self.connection.items("criteria", **filters))

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self.connection.url!r})"

    def _store(self, rows: Rows, options: dict[str, Any]) -> Dataset:
        with open_body(rows) as body:
            query = tags_as_words(options)
            if body.frame is not None:
                if query["target"] is None:
                    query["target"] = body.frame.last_column()
                query["categorical"] = categorical_option(body.frame.categorical_columns(), query)
            dataset = Dataset(self, body.post(self.connection, "datasets", query).json())
            if dataset.classes and (own := body.target(dataset.target)):
                self._targets[dataset.id] = own
        return dataset

    def _fetch(self, kind: type[Kind], id: str) -> Kind:
        return kind(self, self.connection.get(f"{kind.collection}/{segment(id_of(id))}"))

    def _list(self, kind: type[Kind], filters: dict[str, Any]) -> Iterator[Kind]:
        limit = filters.pop("limit", None)
        items = self.connection.items(kind.collection, **filters, limit=limit and min(limit, _LARGEST_PAGE))
        return (kind(self, item, is_whole=False) for item in islice(items, limit))

    def _as_tree(self, tree: TreeLike) -> Tree:
        """Without asking the service."""
        return tree if isinstance(tree, Tree) else Tree(self, {"id": id_of(tree)}, is_whole=False)

    def _evaluation_request(self, trees: Trees, rows: Dataset | Rows, options: dict[str, Any]) -> Document:
        dataset = rows if is_stored(rows) else self.upload_for(trees, rows)
        return given(tree_ids=[id_of(tree) for tree in as_list(trees)], dataset_id=id_of(dataset), **options)


def is_stored(rows: Dataset | Rows) -> bool:
    """Whether this is a dataset or its id. Any other string is a path."""
    if isinstance(rows, str):
        return bool(_ID.fullmatch(rows)) and not os.path.exists(rows)
    return isinstance(rows, Dataset)


def _run_request(dataset: Dataset | str, criterion: str | None, options: dict[str, Any]) -> Document:
    return given(dataset_id=_dataset_id(dataset), criterion=criterion) | plan(options)


def _experiment_request(
    datasets: Datasets, criteria: Sequence[str] | None, options: dict[str, Any]
) -> Document:
    listed = datasets if isinstance(datasets, list | tuple) else [datasets]
    ids = [_dataset_id(dataset) for dataset in listed]
    return given(dataset_ids=ids, criteria=as_list(criteria) or None) | plan(options)


def _dataset_id(dataset: Any) -> str:
    if not is_stored(dataset):
        wrong = repr(dataset) if isinstance(dataset, str) else f"a {type(dataset).__name__}"
        raise TypeError(f"Give a dataset or its id, not {wrong}. client.upload(rows, target=...) makes one.")
    return id_of(dataset)

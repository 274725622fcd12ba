"""Evaluations: stored trees, scored and compared on a labelled dataset."""

from typing import Any

from sqlalchemy.orm import Session

from ...errors import Refusal
from ...evaluate import check_evaluation, check_rope, draw_curves
from ...jobs import size_of
from ...store import evaluations, queries
from ...store.datasets import require_rows
from ...store.job_datasets import describe, hold_datasets
from ...store.lists import Page
from ...store.models import Evaluation, EvaluationTree
from .. import trees
from ..backend import Backend, Document
from ..idempotency import RequestKey, create_once, made_before
from .common import job_fields, why_unsuccessful

_FIELDS = ("tree_ids", "dataset_id", "metric", "rope", "summary", "best")


def start(backend: Backend, spec: Document, key: RequestKey | None = None) -> str:
    """Queues an evaluation, and gives its id. An alias stands for the tree that it names now."""
    if made := made_before(backend, key, spec):
        return made
    evaluation = _plan(backend, **spec)

    def insert(session: Session) -> Evaluation:
        hold_datasets(session, [evaluation.dataset_id])
        backend.jobs.enqueue(session, evaluation)
        for tree_id in set(evaluation.tree_ids):
            session.add(EvaluationTree(tree_id=tree_id, evaluation_id=evaluation.id))
        return evaluation

    return create_once(backend, insert, key, spec)


def _plan(
    backend: Backend, tree_ids: list[str], dataset_id: str, metric: str | None = None, **columns: Any
) -> Evaluation:
    """An evaluation that is ready to enqueue, or a Refusal. It reads no rows."""
    with backend.read() as session:
        dataset = require_rows(session, dataset_id)
    loaded = [trees.load(backend, reference) for reference in tree_ids]
    metric = check_evaluation([tree for _, tree in loaded], describe(dataset), metric)
    check_rope(columns.get("rope"), metric)
    return Evaluation(
        dataset_id=dataset_id,
        tree_ids=[tree_id for tree_id, _ in loaded],
        labels=tree_ids,
        metric=metric,
        size=size_of(dataset.rows, len(dataset.columns), len(loaded)),
        **columns,
    )


def wait(backend: Backend, evaluation_id: str, seconds: float) -> None:
    backend.jobs.wait(Evaluation.id == evaluation_id, seconds, Evaluation)


def read(backend: Backend, evaluation_id: str) -> Document:
    with backend.read() as session:
        return job_fields(evaluations.with_results(session, evaluation_id), [*_FIELDS, "results", "pairs"])


def search(backend: Backend, **query: Any) -> Page:
    """A list leaves out `results` and `pairs`."""
    if query.get("tree_id", "").startswith("@"):
        query["tree_id"] = trees.resolve(backend, query["tree_id"])
    with backend.read() as session:
        page = evaluations.newest_evaluations(session, **query)
    return Page([job_fields(evaluation, _FIELDS) for evaluation in page.items], page.cursor)


def curves(backend: Backend, evaluation_id: str, name: str | None, tree_id: str | None = None) -> Document:
    """One tree's curves, which in classification are those of the class with this name."""
    with backend.read() as session:
        evaluation = queries.get(session, Evaluation, evaluation_id)
        tree_id = _choose_tree(evaluation, tree_id)
        if evaluation.status != "succeeded":
            raise why_unsuccessful(evaluation)
        counts = evaluations.curves_of(session, evaluation_id, tree_id)
    if counts is None:  # deleted between the two queries
        raise queries.NotFound("evaluation", evaluation_id)
    return {"evaluation_id": evaluation_id, "tree_id": tree_id, **draw_curves(counts, name)}


def _choose_tree(evaluation: Evaluation, reference: str | None) -> str:
    """The first, unless told. An alias means what it did when the evaluation was posted."""
    for tree_id, label in zip(evaluation.tree_ids, evaluation.labels, strict=True):
        if reference in (None, tree_id, label):
            return tree_id
    message = f"The evaluation has no tree {reference!r}. Its trees are {', '.join(evaluation.labels)}."
    raise Refusal("unknown_tree", message, option="tree_id")


def relabel(backend: Backend, evaluation_id: str, changes: Document) -> Document:
    with backend.write() as session:
        queries.relabel(session, Evaluation, evaluation_id, changes)
    return read(backend, evaluation_id)


def cancel(backend: Backend, evaluation_id: str) -> Document:
    with backend.write() as session:
        backend.jobs.cancel(session, Evaluation.id == evaluation_id, Evaluation)
    return read(backend, evaluation_id)


def delete(backend: Backend, evaluation_id: str) -> None:
    with backend.write() as session:
        session.delete(queries.get(session, Evaluation, evaluation_id, lock=True))

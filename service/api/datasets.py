"""Datasets: immutable tables, each with one target column."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from flask import Response, request
from sqlalchemy.orm import Session

from ..store import datasets, queries
from ..store.models import ACTIVE, Dataset, Run
from ..table import (
    Table,
    describe,
    fingerprint,
    pack,
    read_table,
    table_as_csv,
    table_as_parquet,
    table_as_records,
)
from .blueprint import Blueprint
from .bodies import HEAVY_CELLS, take_heavy_turn
from .context import database, jobs, lanes
from .creating import IDEMPOTENCY_KEY, LOCATION, create, location
from .dataset_schemas import DatasetSchema, DatasetsQuery, RowPageSchema, RowsQuery, UploadQuery
from .paging import listing, page_of
from .recent import Recent
from .schemas import CascadeQuery, LabelsSchema
from .uploads import FILE_BODY, file_name, limits, uploaded

blueprint = Blueprint("datasets", "A dataset is an immutable table with one target column.")

_FIELDS = list(DatasetSchema().fields)
_PARQUET = "application/vnd.apache.parquet"
_ROW_FORMATS = {"application/json": "json", "text/csv": "csv", _PARQUET: "parquet"}
_being_paged: Recent[Table] = Recent(places=2, seconds=30)
"""A table is stored by column, so each page would otherwise unpack all of it."""


def _dump(dataset: Dataset) -> dict[str, Any]:
    return {name: getattr(dataset, name) for name in _FIELDS}


def read_dataset(dataset_id: str) -> dict[str, Any]:
    with database.read() as session:
        return _dump(queries.get(session, Dataset, dataset_id))


def find_datasets(**query: Any) -> dict[str, Any]:
    with database.read() as session:
        page = queries.newest(session, Dataset, **query)
    return listing(map(_dump, page.items), page.cursor)


def load_table(dataset_id: str) -> Table:
    dataset = read_dataset(dataset_id)
    if dataset["rows"] * len(dataset["columns"]) > HEAVY_CELLS:
        take_heavy_turn(request, lanes)
    with database.read() as session:
        return datasets.load_table(session, dataset_id)


@blueprint.post("/datasets")
@blueprint.query(UploadQuery)
@blueprint.doc(requestBody=FILE_BODY)
@blueprint.headers(IDEMPOTENCY_KEY)
@blueprint.answers(201, DatasetSchema, headers=LOCATION)
def create_dataset(query: dict[str, Any]) -> Any:
    """Upload a table

    The body is the file, or multipart with the field `file`.
    """
    upload = read_table(*uploaded(query), limits())
    stem = (file_name() or "").removesuffix(".gz").rsplit(".", 1)[0].replace("\0", "")[:200]
    columns = describe(upload.table) | {
        "name": query.get("name", stem or None),
        "tags": query.get("tags", {}),
        "reading": upload.reading,
        "warnings": upload.warnings,
    }
    chunks = pack(upload.table)  # before the transaction, which other writers wait for
    with ThreadPoolExecutor(1) as spare_core:
        hashed = spare_core.submit(fingerprint, upload.table).result

        def insert(session: Session) -> Dataset:
            dataset = datasets.save(session, chunks, fingerprint="", **columns)
            dataset.fingerprint = hashed()
            return dataset

        dataset_id = create(insert, hashed() if "Idempotency-Key" in request.headers else None)
    return read_dataset(dataset_id), 201, location(dataset_id)


@blueprint.get("/datasets")
@blueprint.query(DatasetsQuery)
@blueprint.answers(200, page_of(DatasetSchema))
def list_datasets(query: dict[str, Any]) -> dict[str, Any]:
    """List datasets"""
    return find_datasets(**query)


@blueprint.get("/datasets/<dataset_id>")
@blueprint.answers(200, DatasetSchema)
def get_dataset(dataset_id: str) -> dict[str, Any]:
    """Get a dataset"""
    return read_dataset(dataset_id)


@blueprint.patch("/datasets/<dataset_id>")
@blueprint.body(LabelsSchema)
@blueprint.answers(200, DatasetSchema)
def relabel_dataset(changes: dict[str, Any], dataset_id: str) -> dict[str, Any]:
    """Change a dataset's name or tags"""
    with database.write() as session:
        return _dump(queries.relabel(session, Dataset, dataset_id, changes))


@blueprint.delete("/datasets/<dataset_id>")
@blueprint.query(CascadeQuery)
@blueprint.response(204)
def delete_dataset(query: dict[str, Any], dataset_id: str) -> None:
    """Delete a dataset

    If runs were trained or tested on it, this needs `cascade=true`, which deletes them and their trees too.
    """
    with database.write() as session:
        datasets.delete_dataset(session, dataset_id, **query)


@blueprint.get("/datasets/<dataset_id>/rows")
@blueprint.query(RowsQuery)
@blueprint.answers(200, RowPageSchema)
@blueprint.answers(200, {"type": "string"}, content_type="text/csv")
@blueprint.answers(200, {"type": "string", "format": "binary"}, content_type=_PARQUET)
def get_rows(query: dict[str, Any], dataset_id: str) -> Any:
    """Get a dataset's rows"""
    format = (
        query.get("format")
        or _ROW_FORMATS[request.accept_mimetypes.best_match(_ROW_FORMATS, "application/json")]
    )
    headers = {"Vary": "Accept"}
    if format == "json":
        return _page_of_rows(dataset_id, query["cursor"], query["cursor"] + query["limit"]), headers
    table = load_table(dataset_id)
    headers["Content-Disposition"] = f'attachment; filename="{dataset_id}.{format}"'
    if format == "csv":
        return Response(table_as_csv(table), mimetype="text/csv", headers=headers)
    return Response(table_as_parquet(table), mimetype=_PARQUET, headers=headers)


def _page_of_rows(dataset_id: str, start: int, stop: int) -> dict[str, Any]:
    with database.read() as session:
        datasets.require_rows(session, dataset_id)
    table = _being_paged.get(dataset_id) or load_table(dataset_id)
    _being_paged.keep(dataset_id, table)
    return listing(table_as_records(table, start, stop), str(stop) if stop < table.rows else None)


@blueprint.delete("/datasets/<dataset_id>/rows")
@blueprint.query(CascadeQuery)
@blueprint.response(204)
def erase_rows(query: dict[str, Any], dataset_id: str) -> None:
    """Erase a dataset's rows

    Its runs and trees stay. While a run on it has not ended, this needs `cascade=true`, which cancels it.
    """
    unfinished = datasets.runs_on(dataset_id) & Run.status.in_(ACTIVE)
    with database.write() as session:
        dataset = queries.get(session, Dataset, dataset_id, lock=True)
        if not query["cascade"]:
            queries.refuse_if_needed(session, "unfinished runs", unfinished)
        jobs.cancel(session, unfinished)
        datasets.erase_rows(session, dataset)

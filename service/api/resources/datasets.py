"""Datasets: immutable tables, each with one target column."""

from typing import Any

from flask import Response, jsonify, request, url_for

from ...table import Changes, table_as_csv, table_as_parquet
from ...usecases import datasets, rows
from ..http.blueprint import Blueprint
from ..http.context import backend
from ..http.headers import MEDIA_TYPES, accepted_format, request_key
from ..http.responses import LOCATION, created, listing
from ..http.uploads import default_name, uploaded
from ..schemas.bodies import UPLOAD_BODY
from ..schemas.common import CascadeQuery, CreateHeaders, LabelsSchema, page_of
from ..schemas.datasets import (
    DatasetSchema,
    DatasetsQuery,
    RowPageSchema,
    RowsQuery,
    UploadQuery,
    VersionQuery,
)

blueprint = Blueprint("datasets", "A dataset is an immutable table with one target column.")


@blueprint.post("/datasets")
@blueprint.arguments(UploadQuery, location="query")
@blueprint.arguments(CreateHeaders, location="headers")
@blueprint.doc(requestBody=UPLOAD_BODY)
@blueprint.response(201, DatasetSchema, headers=LOCATION)
def create_dataset(query: dict[str, Any], headers: dict[str, str]) -> Response:
    """Upload a table

    The body is the file, or multipart with the field `file`. JSON needs `target`.
    """
    file, options = uploaded(query)
    labels = {"name": query.get("name", default_name()), "tags": query.get("tags", {})}
    return created(datasets.upload(backend, file, options, request_key(headers), **labels))


@blueprint.post("/datasets/<dataset_id>/versions")
@blueprint.arguments(VersionQuery, location="query")
@blueprint.arguments(CreateHeaders, location="headers")
@blueprint.doc(requestBody=UPLOAD_BODY | {"required": False})
@blueprint.response(201, DatasetSchema, headers=LOCATION)
def create_version(query: dict[str, Any], headers: dict[str, str], dataset_id: str) -> Response:
    """Make a version of a dataset

    The new dataset has this one's rows, and then those in the body, if there is one. It takes this one's
    name, target and types, unless the options change them.
    """
    file, options = uploaded(query)
    has_rows = request.mimetype == "multipart/form-data" or file.read(1)
    changes = Changes(query.get("drop", ()), query.get("keep_last"))
    labels = {name: query[name] for name in ("name", "tags") if name in query}
    version = datasets.add_version(
        backend, dataset_id, file if has_rows else None, options, changes, request_key(headers), **labels
    )
    response = created(version)
    response.location = url_for(".get_dataset", dataset_id=version["id"])
    return response


@blueprint.get("/datasets")
@blueprint.arguments(DatasetsQuery, location="query")
@blueprint.response(200, page_of(DatasetSchema))
def list_datasets(query: dict[str, Any]) -> Response:
    """List datasets"""
    return jsonify(listing(datasets.search(backend, **query)))


@blueprint.get("/datasets/<dataset_id>")
@blueprint.response(200, DatasetSchema)
def get_dataset(dataset_id: str) -> Response:
    """Get a dataset"""
    return jsonify(datasets.read(backend, dataset_id))


@blueprint.patch("/datasets/<dataset_id>")
@blueprint.arguments(LabelsSchema)
@blueprint.response(200, DatasetSchema)
def relabel_dataset(changes: dict[str, Any], dataset_id: str) -> Response:
    """Change a dataset's name or tags"""
    return jsonify(datasets.relabel(backend, dataset_id, changes))


@blueprint.delete("/datasets/<dataset_id>")
@blueprint.arguments(CascadeQuery, location="query")
@blueprint.response(204)
def delete_dataset(query: dict[str, Any], dataset_id: str) -> None:
    """Delete a dataset

    If runs were trained on it, this needs `cascade=true`, which deletes them, their trees and the trees'
    aliases. Its evaluations and the runs that were only tested on it stay; one that has not ended needs
    `cascade=true`, which cancels it.
    """
    datasets.delete(backend, dataset_id, **query)


@blueprint.get("/datasets/<dataset_id>/rows")
@blueprint.arguments(RowsQuery, location="query")
@blueprint.response(200, RowPageSchema)
@blueprint.response(200, {"type": "string"}, content_type=MEDIA_TYPES["csv"])
@blueprint.response(200, {"type": "string", "format": "binary"}, content_type=MEDIA_TYPES["parquet"])
def get_rows(query: dict[str, Any], dataset_id: str) -> Any:
    """Get a dataset's rows"""
    format, headers = query.get("format") or accepted_format("csv", "parquet"), {"Vary": "Accept"}
    if format == "json":
        return jsonify(listing(rows.read_page(backend, dataset_id, query["cursor"], query["limit"]))), headers
    write = table_as_csv if format == "csv" else table_as_parquet
    headers["Content-Disposition"] = f'attachment; filename="{dataset_id}.{format}"'
    return Response(write(rows.load_table(backend, dataset_id)), mimetype=MEDIA_TYPES[format]), headers


@blueprint.delete("/datasets/<dataset_id>/rows")
@blueprint.arguments(CascadeQuery, location="query")
@blueprint.response(204)
def erase_rows(query: dict[str, Any], dataset_id: str) -> None:
    """Erase a dataset's rows

    Its runs and trees stay. While a run on it has not ended, this needs `cascade=true`, which cancels it.
    """
    rows.erase(backend, dataset_id, **query)

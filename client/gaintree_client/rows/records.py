"""Records, which are rows as dicts. They travel as JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

from .classes import Target, class_values

_KINDS = "a pandas or Polars frame, a list of dicts, a path or an open file"


def is_one_record(rows: Any) -> bool:
    """A dict, or a row of a pandas frame."""
    return hasattr(rows, "keys") and not hasattr(rows, "columns")


def as_records(rows: Any) -> list[Mapping[str, Any]]:
    records = list(rows) if isinstance(rows, Iterable) and not is_one_record(rows) else [rows]
    if not all(map(is_one_record, records)):
        raise TypeError(f"The rows must be {_KINDS}, which this {type(rows).__name__} is not.")
    return records


def write_records(records: Iterable[Mapping[str, Any]], file: IO[bytes]) -> None:
    encode = json.JSONEncoder(default=str).encode
    file.write(b"[")
    for index, record in enumerate(records):
        cells = {str(name): _cell(value) for name, value in record.items()}
        file.write((b",\n" if index else b"") + encode(cells).encode())
    file.write(b"]")


def target_of(records: Iterable[Mapping[str, Any]], name: str) -> Target | None:
    values = {_cell(record.get(name)) for record in records} - {None}
    return Target(list(values)) if values else None


def read_predictions(predictions: Sequence[dict[str, Any]], target: Target | None) -> list[dict[str, Any]]:
    """The service's JSON, with the classes as the caller had them, or with the bounds of each interval."""
    if "class" not in predictions[0]:
        return [each | {"lower": each["interval"][0], "upper": each["interval"][1]} for each in predictions]
    values, _ = class_values(list(predictions[0]["probabilities"]), target)
    for each in predictions:
        each["class"] = values[each["class"]]
        each["probabilities"] = {values[name]: share for name, share in each["probabilities"].items()}
    return list(predictions)


def _cell(value: Any) -> Any:
    """Records often come from a frame, with NumPy's scalars and with NaN, NaT or NA for a missing value."""
    if type(value) in (str, int, bool):
        return value
    if str(value) in ("nan", "NaT", "<NA>"):
        return None
    return value.item() if hasattr(value, "dtype") and value.dtype.kind in "biuf" else value

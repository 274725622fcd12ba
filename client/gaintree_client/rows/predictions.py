"""Predictions in the shape in which the rows came."""

from typing import Any

from ..connection import Connection
from .bodies import Rows, frame_body, is_file, open_body
from .classes import Target
from .frames import Frame, as_frame
from .records import as_records, is_one_record, read_predictions


def predict(
    connection: Connection, tree_path: str, rows: Rows, target: Target | None, options: dict[str, Any]
) -> Any:
    path = f"{tree_path}/predictions"
    if (frame := as_frame(rows)) is not None:
        return frame.read_predictions(_csv_for_frame(connection, path, frame, options), target)
    sent = rows if is_file(rows) else as_records(rows)
    if sent == []:
        return []
    with open_body(sent) as body:
        answer = body.post(connection, path, options)
    predictions = read_predictions(answer.json()["predictions"], target)
    return predictions[0] if is_one_record(rows) else predictions


def _csv_for_frame(connection: Connection, path: str, frame: Frame, options: dict[str, Any]) -> bytes:
    if options.get("keep") or options.get("explain"):
        raise TypeError(
            "keep and explain are for records and files. A frame's predictions line up with its rows, "
            "so join the two, or give the rows to explain as dicts."
        )
    # The service refuses a table without rows, but only its answer tells the columns of an empty result.
    with frame_body(frame if len(frame) else frame.blank_row(), numbered=True) as body:
        return body.post(connection, f"{path}.csv", options).content

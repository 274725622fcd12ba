"""The bodies of uploads and predictions. No schema parses them, so these are only for the spec."""

from .datasets import FILE_BODY

_ROWS = {
    "schema": {
        "type": "object",
        "properties": {"rows": {"type": "array", "items": {"type": "object"}}},
        "required": ["rows"],
    },
    "example": {"rows": [{"outlook": "sunny", "humidity": 65, "wind": "no"}]},
}

# The interactive docs offer the first content type.
UPLOAD_BODY = {**FILE_BODY, "content": {**FILE_BODY["content"], "application/json": _ROWS}}
ROWS_BODY = {**FILE_BODY, "content": {"application/json": _ROWS, **FILE_BODY["content"]}}

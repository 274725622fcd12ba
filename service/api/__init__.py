"""The HTTP interface.

An endpoint is a view in `resources/`, which checks its input with `schemas/` and calls one of `usecases/`.
`http/` holds what all requests share.
"""

from .http.concurrency import SHOULD_STOP_WAITING
from .http.problems import MEDIA_TYPE, Rejection, as_document

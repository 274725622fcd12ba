"""Messages name things by their ids. On a page they have their names."""

import re

from ..api.http.context import backend
from ..usecases import browse
from .wording import label, name

_ID = re.compile(r"\b[0-9a-f]{24}\b")
_KINDS = ("datasets", "trees", "runs", "experiments", "evaluations")


def with_names(message: str) -> str:
    if not (ids := _ID.findall(message)):
        return message
    entries = {key: entry for kind in _KINDS for key, entry in browse.by_id(backend, kind, ids).items()}
    names = {key: f'"{label(name(entry), 80)}"' for key, entry in entries.items()}
    return _ID.sub(lambda match: names.get(match[0], match[0]), message)

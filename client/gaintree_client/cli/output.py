"""What a command prints: text for people, JSON, or just ids."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..display import printable
from ..errors import GaintreeError


class Output(NamedTuple):
    """The two forms are functions, since each may take a request that the other does not need."""

    text: Callable[[], str]
    document: Callable[[], Any]
    ids: Sequence[str] | None = None
    """What `--quiet` prints. A command that makes and lists nothing prints its text even then."""
    passed: bool = True
    """What `--check` asks."""


def write(output: Output, form: str) -> None:
    if form == "json":
        text = json.dumps(output.document(), indent=2)
    elif form == "id" and output.ids is not None:
        text = "\n".join(output.ids)
    else:
        text = output.text()
    if sys.stdout.isatty():
        # CSV and exported code hold users' text as it is, which is right for a file but not for a terminal.
        text = "\n".join(map(printable, text.split("\n")))
    if text:
        sys.stdout.buffer.write(text.removesuffix("\n").encode() + b"\n")
        sys.stdout.buffer.flush()


def write_error(error: GaintreeError, form: str) -> None:
    print(json.dumps(error.problem) if form == "json" else f"error: {error}", file=sys.stderr)

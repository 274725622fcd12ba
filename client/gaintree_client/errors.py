"""What the service refuses, as an exception, and what it warns of, as a Python warning."""

import inspect
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from .display import printable


class GaintreeError(Exception):
    """A request was refused, a job did not succeed, or the service could not be reached.

    `code` is stable, and `detail` names the cause and the fix. `problem` has whatever else the service said,
    such as the `line`, `column` or `option`. `status` is None unless an HTTP answer brought the error.
    """

    def __init__(self, code: str, detail: str, problem: Mapping[str, Any] | None = None) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.problem = {**(problem or {}), "code": code, "detail": detail}
        self.status: int | None = self.problem.get("status")

    def __str__(self) -> str:
        return printable(f"{self.detail} ({self.code})")


class GaintreeWarning(UserWarning):
    """The service did what it was asked, but the result may not be what you meant. `code` is stable."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return printable(f"{self.detail} ({self.code})")


def warn_of(notes: Iterable[Mapping[str, Any]]) -> None:
    for note in notes:
        warnings.warn(GaintreeWarning(note["code"], note["message"]), stacklevel=_levels_to_caller())


def _levels_to_caller() -> int:
    """A warning should point at the user's line, however deep in this package it arose."""
    frame, levels = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        frame, levels = frame.f_back, levels + 1
    return levels

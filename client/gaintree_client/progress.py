"""A progress bar of one line, which shows only when something takes a while and is wiped afterwards."""

import sys
import time
from typing import Self, TextIO

_DELAY_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


class Progress:
    """With `wanted=None`, it shows in a terminal or a notebook and nowhere else."""

    def __init__(self, wanted: bool | None) -> None:
        self._stream = _choose_stream(wanted)
        self._started = time.monotonic()
        self._next_draw = self._started + _DELAY_SECONDS
        self._drawn_width = 0

    @property
    def is_shown(self) -> bool:
        return self._stream is not None

    def update(self, label: str, share: float | None = None) -> None:
        if (now := time.monotonic()) < self._next_draw:
            return
        self._next_draw = now + _REDRAW_SECONDS
        bar = "" if share is None else f" [{'#' * round(share * _BAR_WIDTH):.<{_BAR_WIDTH}}] {share:.0%}"
        line = f"{label}{bar} {now - self._started:.0f} s".ljust(self._drawn_width)
        self._drawn_width = len(line)
        self._write(f"\r{line}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn_width:
            self._write(f"\r{' ' * self._drawn_width}\r")

    def _write(self, text: str) -> None:
        if self._stream is not None:
            print(text, end="", file=self._stream, flush=True)


def _choose_stream(wanted: bool | None) -> TextIO | None:
    if wanted is False:
        return None
    if "ipykernel" in sys.modules:
        return sys.stdout  # a notebook shows standard error in red
    return sys.stderr if wanted or (sys.stderr and sys.stderr.isatty()) else None

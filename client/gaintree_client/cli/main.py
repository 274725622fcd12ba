"""Runs a command, and turns whatever goes wrong into one line and an exit status."""

import os
import sys
import warnings
from collections.abc import Sequence

from ..client import Client
from ..display import printable
from ..errors import GaintreeError, GaintreeWarning
from .arguments import make_parser
from .output import write, write_error

FAILED, CHECK_FAILED = 1, 3
"""argparse exits with 2 for a command line that it cannot read."""
INTERRUPTED, PIPE_CLOSED = 130, 141
"""As a shell reports those signals."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    form = "json" if "json" in arguments else "id" if "quiet" in arguments else "text"
    try:
        with (
            warnings.catch_warnings(action="always", category=GaintreeWarning),
            Client(getattr(arguments, "url", None), getattr(arguments, "key", None)) as client,
        ):
            warnings.showwarning = _show_warning
            output = arguments.command(client, arguments)
            write(output, form)
    except BrokenPipeError:  # such as `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except GaintreeError as error:
        write_error(error, form)
        return FAILED
    except OSError as error:
        detail = f"Cannot read {error.filename}: {error.strerror}." if error.filename else str(error)
        write_error(GaintreeError("file_error", detail), form)
        return FAILED
    return CHECK_FAILED if "check" in arguments and not output.passed else 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {printable(str(message))}", file=sys.stderr)

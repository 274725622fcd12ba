"""A library's failure to parse a file, as an error for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import Refusal


@contextmanager
def failing_as(refusal: Refusal) -> Iterator[None]:
    """Raises `refusal` if the block fails. No library lists all the errors that a damaged file can cause."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:  # the machine's fault, such as a full disk
            raise
        raise refusal from None
    except BaseException as error:
        # Each library written in Rust has its own class for a panic, which is not an Exception.
        if type(error).__name__ == "PanicException":
            raise refusal from None
        raise

"""The one error that users are meant to read."""


class Refusal(Exception):
    """Something the user asked for cannot be done. The message names the cause and the fix.

    `code` is stable, and `place` holds whichever of `line`, `column` and `option` apply.
    """

    def __init__(self, code: str, message: str, **place: str | int) -> None:
        super().__init__(message)
        self.code = code
        self.place = place


class TooLarge(Refusal):
    """The input is past a stated limit of size."""

"""What each task must say of a node."""

from typing import Any, NamedTuple, Protocol


class Stripe(NamedTuple):
    """A part of a node's bar, in percent of its length."""

    start: float
    length: float
    colour: str
    title: str


class Description(Protocol):
    def leaf(self, node: int) -> str:
        """The answer and its rows, in `text`."""

    def outcome(self, node: int) -> str:
        """What follows THEN in a rule."""

    def head(self) -> dict[str, Any]:
        """What the root of `nested` says of the target."""

    def fields(self, node: int) -> dict[str, Any]:
        """A node in `nested`."""

    def lines(self, node: int) -> tuple[str, str]:
        """The two lines of a drawn node."""

    def colour(self, node: int) -> str: ...

    def bar(self, node: int) -> list[Stripe]: ...

    def legend(self) -> list[tuple[str, str]]:
        """Each colour, with what it stands for."""

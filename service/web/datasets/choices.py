"""What a user chose for a table's columns."""

from typing import NamedTuple

from .. import forms


class Choices(NamedTuple):
    target: str | None
    read_as: dict[str, str]
    """By column: `categorical`, `numeric` or `drop`. Any other column is left to the reader."""

    @classmethod
    def from_form(cls) -> "Choices":
        """Each column's field holds its choice and its name, as in `numeric:age`."""
        target = forms.filled("target").get("target")
        pairs = (value.partition(":") for value in forms.values("column") if value)
        read_as = {name: choice for choice, _, name in pairs if (choice, name) != ("drop", target)}
        return cls(target, read_as)

    def columns(self, choice: str) -> list[str]:
        return [name for name, chosen in self.read_as.items() if chosen == choice]

    @property
    def options(self) -> dict[str, str | list[str]]:
        """As an upload takes them."""
        types = {kind: self.columns(kind) for kind in ("categorical", "numeric")}
        return {**types, "target": self.target} if self.target else {**types}


NO_CHOICES = Choices(None, {})

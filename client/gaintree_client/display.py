"""Tables and text for a terminal or a notebook. Users' text stays text in both."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple
from unicodedata import combining, east_asian_width

# A terminal would obey these: control characters, and the marks that turn the direction of text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text on one line, with each control character spelt out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def show(value: Any) -> str:
    """A cell's text."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return printable(str(value))


def show_interval(bounds: Sequence[float] | None) -> str:
    return " to ".join(map(show, bounds or ()))


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def as_text(self) -> str:
        """In aligned columns, with numbers to the right."""
        columns = [_aligned(column) for column in zip(self.header, *self.rows, strict=True)]
        return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))

    def as_html(self) -> str:
        body = "".join(_html_row("td", row) for row in self.rows)
        return f"<table><thead>{_html_row('th', self.header)}</thead><tbody>{body}</tbody></table>"


Block = str | Table
"""A paragraph or a table."""


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(printable(block) if isinstance(block, str) else block.as_text() for block in blocks)


def as_html(blocks: Sequence[Block]) -> str:
    parts = (
        f"<p>{escape(printable(each))}</p>" if isinstance(each, str) else each.as_html() for each in blocks
    )
    return html_box("".join(parts))


def html_box(html: str) -> str:
    """The classes keep a notebook from reading the text between two dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow: auto">{html}</div>'


def _html_row(tag: str, cells: Sequence[Any]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(show(cell))}</{tag}>" for cell in cells) + "</tr>"


def _aligned(column: Sequence[Any]) -> list[str]:
    texts = [show(cell) for cell in column]
    widest = max(map(_width, texts))
    if any(type(cell) in (int, float) for cell in column):
        return [" " * (widest - _width(text)) + text for text in texts]
    return [text + " " * (widest - _width(text)) for text in texts]


def _width(text: str) -> int:
    """In a terminal's cells."""
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))

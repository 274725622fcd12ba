"""The export formats. A new one is a module here with a function that yields lines, and a row in FORMATS."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any, NamedTuple, NoReturn

from ...errors import Refusal
from ...tree import Tree
from ..traversal import Traversal
from .dot import write_dot
from .nested import write_nested
from .pmml import write_pmml
from .python import write_python
from .rules import write_rules
from .sql import write_sql
from .svg import write_svg
from .text import write_text

MAX_BYTES = 256 * 2**20
"""Rules repeat their paths and text its indents, so a deep tree's export can dwarf the tree."""


class ExportFormat(NamedTuple):
    write: Callable[..., Iterator[str]]
    media_type: str
    extension: str
    options: tuple[str, ...] = ()
    """The keywords that `write` takes. The API spells `class_` as `class`."""


FORMATS = {
    "text": ExportFormat(write_text, "text/plain", "txt"),
    "rules": ExportFormat(write_rules, "text/plain", "rules.txt", ("class_",)),
    "nested": ExportFormat(write_nested, "application/json", "json"),
    "dot": ExportFormat(write_dot, "text/vnd.graphviz", "dot"),
    "svg": ExportFormat(write_svg, "image/svg+xml", "svg"),
    "sql": ExportFormat(write_sql, "application/sql", "sql", ("table", "keep", "probabilities", "interval")),
    "python": ExportFormat(write_python, "text/x-python", "py"),
    "pmml": ExportFormat(write_pmml, "application/xml", "pmml"),
}
_TASK_OF_OPTION = {"class_": "classification", "probabilities": "classification", "interval": "regression"}


def export(tree: Tree, format: str, **options: Any) -> bytes:
    """The tree as UTF-8."""
    for option, value in options.items():
        if option not in FORMATS[format].options:
            _refuse_option(option)
        if value and (task := _TASK_OF_OPTION.get(option, tree.task)) != tree.task:
            name = option.removesuffix("_")
            message = f"{name} applies only to {task}, and this is a {tree.task} tree. Leave it out."
            raise Refusal("wrong_task", message, option=name)
    output = BytesIO()
    for line in FORMATS[format].write(Traversal(tree), **options):
        output.write(f"{line}\n".encode())
        if output.tell() > MAX_BYTES:
            message = f"As {format} this tree would take over {MAX_BYTES >> 20} MiB. Trim it with max_depth."
            raise Refusal("tree_too_large", message, option="max_depth")
    return output.getvalue()


def _refuse_option(option: str) -> NoReturn:
    formats = " or ".join(name for name, format in FORMATS.items() if option in format.options)
    name = option.removesuffix("_")
    raise Refusal("invalid_value", f"{name} applies only to format={formats}. Leave it out.", option=name)

"""The templates, and the words that they may use."""

from base64 import b64encode
from typing import Any
from urllib.parse import urlencode

from flask import request
from jinja2 import Environment, PackageLoader

from ..api.http.access import may_write
from ..api.http.context import backend
from ..evaluate import METRICS, TASK_METRICS
from ..export import class_bar, colour, describe
from ..store.models import ACTIVE
from . import advice, wording
from .charts.kinds import WIDTH
from .names import with_names

MAX_ROWS = 200
"""Of a table or a choice that has no pages."""


def page(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def address(**changes: Any) -> str:
    """This page's address with some parameters changed, or left out if they are None."""
    kept = [(name, value) for name, value in request.args.items(multi=True) if name not in changes]
    changed = [(name, value) for name, value in changes.items() if value is not None]
    return f"?{urlencode([*kept, *changed])}"


def svg_address(svg: str) -> str:
    """The address holds the picture itself, so even the chart of a file that was not stored downloads."""
    return f"data:image/svg+xml;base64,{b64encode(svg.strip().encode()).decode()}"


_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters.update(
    wording.FILTERS, advice=advice.reword, colour=colour, svg_address=svg_address, with_names=with_names
)
_templates.globals.update(
    request=request,
    address=address,
    may_write=lambda: may_write(request, backend.settings),
    ACTIVE=ACTIVE,
    CHOICES=wording.CHOICES,
    LABELS=advice.LABELS,
    MAX_ROWS=MAX_ROWS,
    METRICS=METRICS,
    TASK_METRICS=TASK_METRICS,
    class_bar=class_bar,
    colour=colour,
    describe=describe,
    WIDTH=WIDTH,
    zip=zip,
)

"""The parts that the app was made with, for any view to use."""

from typing import Any

from flask import current_app
from werkzeug.local import LocalProxy

from ..jobs import Jobs
from ..settings import Settings
from ..store.database import Database
from ..store.trees import TreeCache
from .lanes import Lanes


def _part(name: str) -> Any:
    return LocalProxy(lambda: current_app.extensions[name])


settings: Settings = _part("settings")
database: Database = _part("database")
jobs: Jobs = _part("jobs")
trees: TreeCache = _part("trees")
lanes: Lanes = _part("lanes")

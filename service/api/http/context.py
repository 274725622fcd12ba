"""The current app's backend and concurrency limits, for any view to use."""

from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from ...usecases.backend import Backend
from .concurrency import Slots

backend = cast(Backend, LocalProxy(lambda: current_app.extensions["backend"]))
slots = cast(Slots, LocalProxy(lambda: current_app.extensions["slots"]))

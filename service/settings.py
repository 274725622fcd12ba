"""What an operator may set. The field `run_seconds` is the variable GAINTREE_RUN_SECONDS, and so on."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from . import quota
from .errors import Refusal
from .table import Limits
from .threads import CORES


@dataclass(frozen=True)
class Settings:
    database_url: str = field(default="sqlite:///gaintree.db", repr=False)
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    read_keys: tuple[str, ...] = field(default=(), repr=False)
    predict_keys: tuple[str, ...] = field(default=(), repr=False)
    log_level: str = "info"
    log_format: str = ""
    heartbeat_file: str = ""

    web_processes: int = min(CORES, 4)
    threads: int = 512
    web_memory_bytes: int = quota.memory_bytes() * 2 // 5
    tree_cache_bytes: int = 256 << 20

    max_body_bytes: int = Limits.body_bytes
    max_columns: int = Limits.columns
    max_classes: int = Limits.classes
    max_cell_bytes: int = Limits.cell_bytes
    max_cells: int = Limits.cells
    max_experiment_runs: int = 10_000
    max_queued_runs: int = 100_000

    build_threads: int = CORES
    run_seconds: float = 3600
    run_memory_bytes: int = quota.memory_bytes() // 2
    run_attempts: int = 4
    takeover_seconds: float = 15

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        given = {}
        for setting in fields(cls):
            variable = f"GAINTREE_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                given[setting.name] = _parse(variable, text, setting.type)
        return cls(**given)


def _parse(variable: str, text: str, kind: Any) -> Any:
    if kind is str:
        return text
    if kind == tuple[str, ...]:
        return tuple(filter(None, map(str.strip, text.split(","))))
    try:
        if (number := kind(text)) > 0:
            return number
    except ValueError:
        pass
    wanted = "a whole number" if kind is int else "a number"
    raise Refusal("bad_setting", f"{variable} must be {wanted} above 0, not {text!r}.")

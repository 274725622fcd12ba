"""The columns and classes that a run names, spelt as the reader spells those of a dataset."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import Refusal
from ...table.cells import clean, respell

HOLD_NAMES = frozenset({"ignore", "weight_column", "class_weights", "costs", "group_by", "time_column"})


def with_clean_names(settings: Mapping[str, Any], classes: Sequence[str] = ()) -> dict[str, Any]:
    """A run's options or validation. `café` is then found however its accent was typed."""
    return {
        option: _cleaned(value, option, classes) if option in HOLD_NAMES else value
        for option, value in settings.items()
    }


def _cleaned(value: Any, option: str, classes: Sequence[str]) -> Any:
    """`value` is a name, a list of names, or a mapping from classes to numbers or to more such mappings."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list | tuple):
        return [clean(name) for name in value]
    if not isinstance(value, Mapping):
        return value
    cleaned = {}
    for spelling, inner in value.items():
        [name] = respell([clean(spelling)], classes)
        if name in cleaned:
            message = f"{option} names {name!r} twice, in two spellings. Keep one."
            raise Refusal("invalid_value", message, option=option)
        cleaned[name] = _cleaned(inner, option, classes)
    return cleaned

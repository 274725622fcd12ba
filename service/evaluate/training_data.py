"""What is left of the dataset that a stored tree was built on."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..table import Table
from ..tree import Tree


class TrainingData(NamedTuple):
    description: Mapping[str, Any]
    """The dataset's `rows`, `fingerprint` and `columns`, which outlast its rows."""
    load: Callable[[], Table | None]
    """Gives None if the rows were erased."""


def count_training_rows(tree: Tree, training: TrainingData | None) -> int:
    """For an imported tree without a profile, its weight has to do, within what an integer holds."""
    if training:
        return training.description["rows"]
    return tree.training["rows"] if tree.training else int(tree.weights[0].round().clip(1, 2**40))

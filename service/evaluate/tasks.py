"""Where the testing of a tree parts into `classification/` and `regression/`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import Refusal
from ..table import Table
from .classification.curves import ClassCurves, draw_class_curves
from .classification.report import ClassReport
from .regression.curves import QuantityCurves
from .regression.report import QuantityReport
from .report import MetricsReport

Curves = ClassCurves | QuantityCurves


class Classes(NamedTuple):
    """The classes that some rows are scored on. Regression has none."""

    names: Sequence[str]
    positive: int | None
    """Of two classes, the one for average precision and the default curves."""

    @classmethod
    def weighing(cls, names: Sequence[str], weights: np.ndarray) -> "Classes":
        """The positive class is the rarer, or the second if they tie."""
        return cls(names, int(weights[1] <= weights[0]) if len(names) == 2 else None)

    @classmethod
    def of(cls, table: Table) -> "Classes":
        return cls.weighing(table.classes, np.bincount(table.labels))


def new_report(tested: Table, classes: Classes, folds: int, adjustments: Mapping[str, str]) -> MetricsReport:
    if classes.names:
        return ClassReport(classes.names, classes.positive, folds, adjustments)
    return QuantityReport(tested, folds, adjustments)


def new_curves(table: Table) -> Curves:
    """For the trees of this table."""
    return curves_of(Classes.of(table))


def curves_of(classes: Classes) -> Curves:
    return ClassCurves(classes.names, classes.positive) if classes.names else QuantityCurves()


def draw_curves(stored: Mapping[str, Any], class_name: str | None) -> dict[str, Any]:
    """The curves to serve, from what `Curves.write` gave."""
    if "classes" in stored:
        return {"task": "classification", **draw_class_curves(stored, class_name)}
    if class_name is not None:
        message = (
            "A regression tree has no classes, and so no ROC, lift or other curves of a class. Leave out "
            "class, to get its actual against predicted values and its residuals."
        )
        raise Refusal("wrong_task", message, option="class")
    return {"task": "regression", **stored}

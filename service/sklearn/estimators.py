"""The two estimators. scikit-learn's conventions give the names `X` and `y`."""

import logging
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import orjson
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from .. import kernels, learn
from ..errors import Refusal
from ..evaluate import find_warnings, profile_training
from ..export import FORMATS, export
from ..table import Column, Table
from ..table.cells import clean
from ..table.encode import encode_numbers
from ..tree import Tree, predict, predict_values, read_document, write_document
from .frames import as_frame_or_array, cells_for, column_names, encode_columns


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise ValueError(str(refusal)) from None


class _TreeEstimator(BaseEstimator):
    """The parameters are a run's options. One that is None is left to `auto`, or has its default."""

    tree_: Tree
    _names: list[str]
    """What the tree calls each column of X."""

    def __init__(
        self,
        criterion: str = "auto",
        *,
        min_cases: float | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        pruning: str | None = None,
        confidence: float | None = None,
        subtree_raising: bool | None = None,
        complexity: float | None = None,
        threshold_penalty: bool | None = None,
        thresholds: str | None = None,
        categorical_splits: str | None = None,
        missing_values: str | None = None,
        shrinkage: float | None = None,
        smoothing: float | None = None,
        ignore: Sequence[str] | None = None,
        weight_unit: float | None = None,
        class_weights: Mapping[Any, float] | str | None = None,
        costs: Mapping[Any, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.min_cases = min_cases
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.pruning = pruning
        self.confidence = confidence
        self.subtree_raising = subtree_raising
        self.complexity = complexity
        self.threshold_penalty = threshold_penalty
        self.thresholds = thresholds
        self.categorical_splits = categorical_splits
        self.missing_values = missing_values
        self.shrinkage = shrinkage
        self.smoothing = smoothing
        self.ignore = ignore
        self.weight_unit = weight_unit
        self.class_weights = class_weights
        self.costs = costs
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    @_as_value_errors()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X = as_frame_or_array(X)
        validate_data(self, X, y, skip_check_array=True)
        check_consistent_length(X, y, sample_weight)
        self._names = column_names(X)
        _refuse_twins(self._names, "X has two columns")
        columns, conventions = encode_columns(X, self._names)
        target = self._encode_target(_free_name(getattr(y, "name", None), "target", columns), y)
        columns, options = [*columns, target], self._options()
        if sample_weight is not None:
            options["weight_column"] = _free_name(None, "sample_weight", columns)
            columns.append(encode_numbers(options["weight_column"], _as_weights(sample_weight)))
        table = Table(columns, target.name, conventions)

        _compile_once()
        threads = effective_n_jobs(self.n_jobs or -1)
        tree = learn.Learner(table, self.criterion, options).fit(threads=threads)
        built_with = learn.built_with(tree.criterion)
        self.tree_ = replace(tree, built_with=built_with, training=profile_training(tree, table))
        for note in find_warnings(tree, table, validation=None, metrics=None):
            if note["code"] != "class_never_predicted":  # usual in a search, and harmless to probabilities
                warnings.warn(f"{note['message']} ({note['code']})", stacklevel=3)
        return self

    def document(self) -> dict[str, Any]:
        """The tree's document, which `POST /v1/trees` imports."""
        check_is_fitted(self)
        return orjson.loads(write_document(self.tree_))

    @_as_value_errors()
    def export(self, format: str = "text", max_depth: int | None = None, **options: Any) -> str:
        """The tree in one of the service's export formats. `class_` is for `class`."""
        check_is_fitted(self)
        if format not in FORMATS:
            raise ValueError(f"There is no format {format!r}. Use one of: {', '.join(FORMATS)}.")
        if "class_" in options:
            options["class_"] = _class_name(options["class_"])
        tree = self.tree_ if max_depth is None else self.tree_.trimmed(max_depth)
        return export(tree, format, **options).decode()

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        names = (attribute.name for attribute in self.tree_.attributes)
        importances = dict(zip(names, self.tree_.importances, strict=True))
        return np.array([importances.get(name, 0.0) for name in self._names])

    def get_depth(self) -> int:
        check_is_fitted(self)
        return self.tree_.depth

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self.tree_.leaves

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the tree as its document, which every later release can read."""
        state = dict(super().__getstate__())
        return state | {"tree_": write_document(self.tree_)} if "tree_" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"tree_": read_document(state["tree_"])} if "tree_" in state else state)

    def _encode_target(self, name: str, y: Any) -> Column:
        raise NotImplementedError

    def _options(self) -> dict[str, Any]:
        given = {name: _plain(value) for name, value in self.get_params().items() if value is not None}
        if "ignore" in given:
            given["ignore"] = [clean(str(name)) for name in np.atleast_1d(given["ignore"]).tolist()]
        return {name: value for name, value in given.items() if name not in ("criterion", "n_jobs")}

    @_as_value_errors()
    def _cells(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = as_frame_or_array(X)
        validate_data(self, X, skip_check_array=True, reset=False)
        _compile_once()
        return cells_for(self.tree_, X, self._names)


class TreeClassifier(ClassifierMixin, _TreeEstimator):
    """One readable decision tree for classes. With no parameters, it tunes itself to the table."""

    def predict(self, X: Any) -> np.ndarray:
        """The class with the least expected cost, which without `costs` is the most probable one."""
        cells = self._cells(X)
        return self.classes_[self._class_order()[predict(self.tree_, cells)[0]]]

    def predict_proba(self, X: Any) -> np.ndarray:
        cells = self._cells(X)
        return predict(self.tree_, cells)[1][:, np.argsort(self._class_order())]

    def _encode_target(self, name: str, y: Any) -> Column:
        if hasattr(y, "iloc"):
            if y.isna().to_numpy().any():
                raise ValueError("y has missing values. Leave those rows out, or give them a class.")
            y = (
                y.to_numpy()
            )  # scikit-learn would make floats of nullable or categorical booleans and integers
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        order = self._class_order()
        names = np.array([_class_name(label) for label in self.classes_[order]], object)
        if "" in names:
            raise ValueError("y has blank values. Leave those rows out, or give them a class.")
        _refuse_twins(names, "y has two classes")
        return Column(
            name, "categorical", names, np.argsort(order).astype(np.min_scalar_type(len(order)))[labels]
        )

    def _class_order(self) -> np.ndarray:
        """The index in `classes_` of each of the tree's classes, which are sorted as text."""
        return np.argsort([_class_name(label) for label in self.classes_])


class TreeRegressor(RegressorMixin, _TreeEstimator):
    """One readable regression tree. With no parameters, it tunes itself to the table."""

    def predict(self, X: Any) -> np.ndarray:
        cells = self._cells(X)
        return predict_values(self.tree_, cells)[0]

    def predict_interval(self, X: Any) -> np.ndarray:
        """(rows, 2): the lower and upper ends of intervals that should hold 90% of new rows."""
        cells = self._cells(X)
        return predict_values(self.tree_, cells)[1:].T

    def _encode_target(self, name: str, y: Any) -> Column:
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=np.float64, input_name="y")
        return encode_numbers(name, y)


def _as_weights(sample_weight: Any) -> np.ndarray:
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.ndim != 1 or not weights.any():
        raise ValueError("sample_weight must have one weight for each row, and not all of them zero.")
    return weights


def _refuse_twins(names: Iterable[str], subject: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{subject} named {name!r}, apart from spaces or Unicode forms. Rename one.")


def _class_name(label: Any) -> str:
    """As a tree's document holds it: trimmed, booleans in lower case, and whole numbers without a point."""
    if isinstance(label, bool | np.bool_):
        return str(label).lower()
    return str(int(label)) if isinstance(label, float | np.floating) else clean(str(label))


def _plain(value: Any) -> Any:
    """An option as JSON holds it. A grid gives NumPy's numbers, and a mapping's keys are classes."""
    if isinstance(value, Mapping):
        return {_class_name(label): _plain(inner) for label, inner in value.items()}
    return value.item() if isinstance(value, np.generic) else value


def _free_name(own: Any, default: str, columns: Sequence[Column]) -> str:
    name = (clean(own) if isinstance(own, str) else "") or default
    while any(column.name == name for column in columns):
        name += "_"
    return name


def _compile_once() -> None:
    if not kernels.is_compiled() and kernels.make_cache():
        logging.getLogger(__name__).warning("Gaintree is compiling its kernels. This takes a minute, once.")
        learn.warm_up()

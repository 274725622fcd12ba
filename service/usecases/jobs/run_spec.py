"""From what a caller asks of runs to checked rows with their defaults filled in. No rows are read."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, cast

from sqlalchemy.orm import Session

from ... import learn
from ...errors import Refusal
from ...evaluate import Validation, check_validation
from ...jobs import size_of
from ...jobs.execution import validation_fits
from ...store.datasets import require_rows
from ...store.job_datasets import describe
from ...store.models import Run
from ...table import Task
from .run_names import HOLD_NAMES, with_clean_names

Fields = Mapping[str, Any]

_AUTO_FITS = 10
"""About how many trees `auto` builds to choose one."""


def plan_run(
    session: Session,
    dataset_id: str,
    criterion: str,
    options: Fields,
    validation: Fields | None,
    **labels: Any,
) -> Run:
    """A run that is ready to enqueue, or a Refusal. `labels` are its `name` and `tags`."""
    [columns] = RunPlanner(session, dataset_id, validation).plan([criterion], options, grid={})
    return Run(**columns, **labels)


class RunPlanner:
    """Plans runs that share a dataset and a validation."""

    def __init__(self, session: Session, dataset_id: str, validation: Fields | None) -> None:
        self.dataset = require_rows(session, dataset_id)
        self.task = cast(Task, self.dataset.task)
        self.classes = list(self.dataset.classes)
        self.types = {column["name"]: column["type"] for column in self.dataset.columns}
        self.validation = None if validation is None else with_clean_names(validation)
        test_id = validation and validation.get("test_dataset_id")
        self.test_dataset = require_rows(session, test_id) if test_id else None

    def plan(
        self, criteria: Sequence[str], options: Fields, grid: Mapping[str, Sequence[Any]]
    ) -> Iterator[dict[str, Any]]:
        """The columns of a run for each criterion and each point of the grid, or a Refusal."""
        for criterion in criteria:
            _check_criterion(criterion, self.task)
        options = self._prepare(options)
        grid = {name: [self._prepare({name: value})[name] for value in grid[name]] for name in grid}
        points = [options | dict(zip(grid, point, strict=True)) for point in product(*grid.values())]
        validation = self._check(points)
        for criterion, point in product(criteria, points):
            is_auto = criterion == learn.AUTO
            fits = (1 + validation_fits(validation)) * (_AUTO_FITS if is_auto else 1)
            yield {
                "dataset_id": self.dataset.id,
                "test_dataset_id": self.test_dataset and self.test_dataset.id,
                "criterion": criterion,
                "options": point if is_auto else learn.with_defaults(point, self.task),
                "validation": validation,
                "size": size_of(self.dataset.rows, len(self.types), fits),
            }

    def _prepare(self, options: Fields) -> dict[str, Any]:
        options = with_clean_names(options, self.classes)
        return Validation(**self.validation).restrict(options) if self.validation else options

    def _check(self, points: Sequence[Fields]) -> dict[str, Any] | None:
        """Gives the validation with its defaults.

        Options that name columns or classes are slow to check on a wide table, and most points share them.
        """
        namings = {}
        for point in points:
            naming = {name: value for name, value in point.items() if name in HOLD_NAMES}
            namings[tuple(map(id, naming.values()))] = naming
            self._check_options({name: value for name, value in point.items() if name not in HOLD_NAMES})
        validation = None
        for naming in namings.values():
            if self.validation is not None:
                test_dataset = describe(self.test_dataset) if self.test_dataset else None
                validation = check_validation(self.validation, naming, describe(self.dataset), test_dataset)
            self._check_options(naming)
        return validation

    def _check_options(self, options: Fields) -> None:
        learn.check_options(options, self.types, self.dataset.target, self.classes)


def _check_criterion(name: str, task: Task) -> None:
    if name not in learn.criteria() and (reason := learn.broken_plugins().get(name)):
        raise Refusal("broken_plugin", f"The plug-in {name!r} failed to load: {reason}", option="criterion")
    if name != learn.AUTO:
        learn.find_criterion(name, task)

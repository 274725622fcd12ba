"""From what a caller asks of a run to a checked row with its defaults filled in."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy.orm import Session

from .. import learn
from ..errors import Refusal
from ..evaluate import Validation, check_validation
from ..store.datasets import hold_rows
from ..store.models import Run
from .run_names import with_clean_names

_DEFAULTS = asdict(learn.Options())


def plan_run(
    session: Session,
    dataset_id: str,
    criterion: str,
    options: Mapping[str, Any],
    validation: Mapping[str, Any] | None,
    **columns: Any,
) -> Run:
    """A run that is ready to enqueue, or a Refusal. It reads no rows. `columns` go to the Run as they are."""
    _check_criterion(criterion)
    dataset, test_id = _describe(session, dataset_id), validation and validation.get("test_dataset_id")
    options = with_clean_names(options, list(dataset["classes"]))
    if validation is not None:
        test_dataset = _describe(session, test_id) if test_id else None
        validation = check_validation(with_clean_names(validation), options, dataset, test_dataset)
        options = Validation(**validation).restrict(options)
    types = {column["name"]: column["type"] for column in dataset["columns"]}
    learn.check_options(options, types, dataset["target"], list(dataset["classes"]))
    return Run(
        dataset_id=dataset_id,
        test_dataset_id=test_id or None,
        criterion=criterion,
        options=dict(options) if criterion == learn.AUTO else {**_DEFAULTS, **options},
        validation=validation,
        **columns,
    )


def _check_criterion(name: str) -> None:
    if name not in learn.criteria() and (reason := learn.broken_plugins().get(name)):
        raise Refusal("broken_plugin", f"The plug-in {name!r} failed to load: {reason}", option="criterion")
    if name != learn.AUTO:
        learn.find_criterion(name)


def _describe(session: Session, dataset_id: str) -> dict[str, Any]:
    if dataset_id not in session.info:  # the runs of an experiment share one query
        session.info[dataset_id] = hold_rows(session, dataset_id)
    dataset = session.info[dataset_id]
    return {name: getattr(dataset, name) for name in ("target", "classes", "columns", "fingerprint")}

"""The comparison of an experiment's runs, or of any stored runs."""

from collections.abc import Sequence

from ...evaluate import compare
from ...store.experiments import load_entries
from ...store.models import Experiment, Run
from ...store.queries import Conflict, NotFound, get
from ..backend import Backend, Document


def of_experiment(backend: Backend, experiment_id: str, metric: str | None, rope: float | None) -> Document:
    with backend.read() as session:
        get(session, Experiment, experiment_id)
        entries = load_entries(session, Run.experiment_id == experiment_id, metric)
    if not entries:
        raise Conflict("no_runs", "Every run of this experiment has been deleted. Start a new experiment.")
    return compare(entries, metric, rope)


def of_runs(backend: Backend, run_ids: Sequence[str], metric: str | None, rope: float | None) -> Document:
    with backend.read() as session:
        entries = {entry.id: entry for entry in load_entries(session, Run.id.in_(run_ids), metric)}
    for run_id in run_ids:
        if run_id not in entries:
            raise NotFound("run", run_id)
    return compare([entries[run_id] for run_id in dict.fromkeys(run_ids)], metric, rope)

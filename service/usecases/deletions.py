"""What a deletion would take along, to be shown before anything is deleted."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..store import dependents
from ..store.evaluations import cancelled_evaluations
from ..store.models import Experiment, Run, StoredTree
from ..store.queries import get
from .backend import Backend


def effects(backend: Backend, kind: str, item_id: str) -> list[str]:
    """Phrases such as "delete 3 runs with their trees". `kind` is that of the list, such as `datasets`."""
    with backend.read() as session:
        return list(filter(None, _EFFECTS[kind](session, item_id))) if kind in _EFFECTS else []


def _of_dataset(session: Session, dataset_id: str) -> list[str]:
    trained = Run.dataset_id == dataset_id
    experiments = session.scalar(select(func.count(Run.experiment_id.distinct())).where(trained))
    return [
        dependents.deleted_runs(session, trained),
        dependents.deleted_aliases(session, trained),
        "delete any experiment that has no runs on other datasets" if experiments else "",
        dependents.cancelled_runs(session, Run.test_dataset_id == dataset_id),
        cancelled_evaluations(session, dataset_id),
    ]


def _of_experiment(session: Session, experiment_id: str) -> list[str]:
    its_runs = Run.experiment_id == experiment_id
    return [dependents.deleted_runs(session, its_runs), dependents.deleted_aliases(session, its_runs)]


def _of_run(session: Session, run_id: str) -> list[str]:
    run = get(session, Run, run_id)
    aliases = dependents.deleted_aliases(session, Run.id == run_id)
    return ["delete its tree" if run.tree_id else "", aliases, _leaving_experiment(session, run)]


def _of_tree(session: Session, tree_id: str) -> list[str]:
    aliases = dependents.deleted_aliases(session, StoredTree.id == tree_id)
    if (run_id := get(session, StoredTree, tree_id).run_id) is None:
        return [aliases]
    return ["delete the run that built it", aliases, _leaving_experiment(session, get(session, Run, run_id))]


def _leaving_experiment(session: Session, run: Run) -> str:
    if run.experiment_id is None:
        return ""
    name = session.scalar(select(Experiment.name).filter_by(id=run.experiment_id))
    return f"take the run out of the experiment “{name or run.experiment_id}”"


_EFFECTS = {"datasets": _of_dataset, "experiments": _of_experiment, "runs": _of_run, "trees": _of_tree}

"""What a deletion would take along. A delete asks for `cascade` with it, and a page asks for a confirmation.

Each effect is a phrase, which is empty if there is nothing of its kind.
"""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ..store import dependents
from ..store.evaluations import cancelled_evaluations
from ..store.models import Experiment, Run, StoredTree
from ..store.queries import get
from .backend import Backend


def of_dataset(session: Session, dataset_id: str) -> list[str]:
    trained = Run.dataset_id == dataset_id
    return [
        dependents.deleted_runs(session, trained),
        dependents.deleted_aliases(session, trained),
        dependents.cancelled_runs(session, Run.test_dataset_id == dataset_id),
        cancelled_evaluations(session, dataset_id),
    ]


def of_experiment(session: Session, experiment_id: str) -> list[str]:
    its_runs = Run.experiment_id == experiment_id
    return [dependents.deleted_runs(session, its_runs), dependents.deleted_aliases(session, its_runs)]


def of_run(session: Session, run: Run) -> list[str]:
    return [
        dependents.deleted_aliases(session, Run.id == run.id),
        f"take the run out of experiment {run.experiment_id}" if run.experiment_id else "",
    ]


def of_imported_tree(session: Session, tree_id: str) -> list[str]:
    return [dependents.deleted_aliases(session, StoredTree.id == tree_id)]


def experiments_emptied_by(dataset_id: str) -> Select[str]:
    """The ids of those that have runs on this dataset and on no other."""
    trained = Run.dataset_id == dataset_id
    others = select(Run.id).where(Run.experiment_id == Experiment.id, ~trained)
    return select(Experiment.id).where(
        Experiment.id.in_(select(Run.experiment_id).where(trained)), ~others.exists()
    )


def effects(backend: Backend, kind: str, item_id: str) -> list[str]:
    """All that goes, even what needs no `cascade`. `kind` is that of the list, such as `datasets`."""
    with backend.read() as session:
        return list(filter(None, _effects(session, kind, item_id)))


def _effects(session: Session, kind: str, item_id: str) -> list[str]:
    match kind:
        case "datasets":
            emptied = session.scalars(experiments_emptied_by(item_id))
            return [*of_dataset(session, item_id), *(f"delete the experiment {each}" for each in emptied)]
        case "experiments":
            return of_experiment(session, item_id)
        case "runs":
            run = get(session, Run, item_id)
            return ["delete its tree" if run.tree_id else "", *of_run(session, run)]
        case "trees":
            if run_id := get(session, StoredTree, item_id).run_id:
                return ["delete the run that built it", *of_run(session, get(session, Run, run_id))]
            return of_imported_tree(session, item_id)
    return []

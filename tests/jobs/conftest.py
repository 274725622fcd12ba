import pytest

from gaintree.jobs import Jobs, migrate
from gaintree.settings import Settings
from gaintree.store.models import Dataset, Experiment


@pytest.fixture
def jobs(database):
    """An empty queue that no worker serves. The dataset `dataset` and the experiment `experiment` exist."""
    migrate(database)
    with database.write() as session:
        facts = dict.fromkeys(["fingerprint", "target", "classes", "columns", "reading", "warnings"], "")
        session.add(Dataset(id="dataset", rows=1, **facts))
        session.add(Experiment(id="experiment", dataset_ids=[], criteria=[], options={}, grid={}))
    return Jobs(database, Settings(max_queued_runs=12))

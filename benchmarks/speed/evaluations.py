"""Two trees evaluated on a million rows of 20 numbers, over HTTP, with their drift and curves."""

from collections.abc import Iterator
from functools import partial

from tests.support.service import Service
from tests.support.tables import noisy_csv

from ..harness import print_table, seconds, serving

ROWS = 1_000_000
TRAINING_ROWS = 200_000


def evaluate(service: Service, tree_ids: list[str], dataset_id: str) -> None:
    job = service.submit("evaluations", wait=60, tree_ids=tree_ids, dataset_id=dataset_id, metric="roc_auc")
    assert job["status"] == "succeeded", job


def measure(service: Service) -> Iterator[list[object]]:
    training = [service.upload(noisy_csv(TRAINING_ROWS, columns=20, seed=seed)) for seed in (1, 2)]
    fresh = service.upload(noisy_csv(ROWS, columns=20))
    for criterion in ("auto", "gain_ratio"):
        tree_ids = [service.build(each, criterion=criterion, validation=None)["tree_id"] for each in training]
        leaves = max(service.get(f"/v1/trees/{each}")["summary"]["leaves"] for each in tree_ids)
        yield [criterion, leaves, *(seconds(partial(evaluate, service, tree_ids, fresh)) for _ in range(2))]


def main() -> None:
    with serving(workers=1) as service:
        print_table(["Trees", "Leaves", "Seconds", "Again"], measure(service))


if __name__ == "__main__":
    main()

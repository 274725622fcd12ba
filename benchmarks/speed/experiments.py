"""Three criteria × 10 × 10 folds from POST to comparison, beside 300 fits by scikit-learn."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.tree import DecisionTreeClassifier

from tests.support.service import Service

from ..harness import DATABASES, print_table, reference_data, seconds, serving

TIMES = {"credit-g": 5, "adult": 1}


def compare(service: Service, *dataset_ids: str, **request: Any) -> str:
    """One POST and one GET. Gives the comparison's path."""
    request = {"dataset_ids": dataset_ids, "validation": {"folds": 10, "repeats": 10}, **request}
    path = f"/v1/experiments/{service.submit('experiments', **request)['id']}/comparison"
    while (answer := service.client.get(path, headers={"Prefer": "wait=300"})).status_code == 409:
        pass
    answer.raise_for_status()
    return path


def scikit_learn_seconds(name: str) -> float:
    """Categories are numbered beforehand, which is quicker for it than one column each."""
    frame = pd.read_csv(reference_data() / f"{name}.csv")
    labels = frame.pop(frame.columns[-1]).factorize()[0]
    words = {column: frame[column].factorize()[0] for column in frame.select_dtypes(exclude="number")}
    cells = frame.assign(**words).to_numpy("float32")
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=30, random_state=0)
    return seconds(lambda: cross_validate(tree, cells, labels, cv=folds, n_jobs=2))


def measure(name: str) -> Iterator[list[object]]:
    peer = scikit_learn_seconds(name)
    for kind in DATABASES:
        with serving(kind) as service:
            dataset = service.upload((reference_data() / f"{name}.csv").read_bytes())
            times = [seconds(partial(compare, service, dataset)) for _ in range(TIMES[name])]
        yield [name, kind, times[0], statistics.median(times), peer, statistics.median(times) / peer]


def main() -> None:
    header = ["Table", "Database", "First, s", "Median, s", "scikit-learn, s", "Ratio"]
    print_table(header, (row for name in TIMES for row in measure(name)))


if __name__ == "__main__":
    main()

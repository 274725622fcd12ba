"""A million rows scored, CSV in and CSV out: over HTTP, and by pandas and scikit-learn in memory."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from tests.support.service import Service
from tests.support.tables import noisy_csv

from ..harness import median_seconds, print_table, serving

ROWS = 1_000_000
TRAINING_ROWS = 100_000


def numeric(rows: int, seed: int) -> bytes:
    return noisy_csv(rows, columns=20, seed=seed)


def mixed(rows: int, seed: int) -> bytes:
    frame = pd.read_csv(io.BytesIO(noisy_csv(rows, columns=20, seed=seed)))
    words = np.array([f"level {letter}" for letter in "abcdefgh"])
    for name in frame.columns[:-1:2]:
        frame[name] = words[np.digitize(frame[name], np.linspace(-1.5, 1.5, 7))]
    return frame.to_csv(index=False).encode()


def peer_seconds(training: bytes, new: bytes) -> list[float]:
    """To write the classes alone, and with their probabilities as the service does."""
    frame = pd.read_csv(io.BytesIO(training))
    words = (OrdinalEncoder(), make_column_selector(dtype_exclude="number"))
    model = make_pipeline(
        make_column_transformer(words, remainder="passthrough"),
        DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
    ).fit(frame.drop(columns="y"), frame["y"])

    def score(with_probabilities: bool) -> str:
        probabilities = model.predict_proba(pd.read_csv(io.BytesIO(new)).drop(columns="y"))
        answer = pd.DataFrame(probabilities if with_probabilities else None)
        answer["class"] = model.classes_[probabilities.argmax(axis=1)]
        return answer.to_csv(index=False)

    return [median_seconds(lambda: score(False), 3), median_seconds(lambda: score(True), 3)]


def own_seconds(service: Service, training: bytes, new: bytes) -> float:
    url = f"/v1/trees/{service.build(service.upload(training), validation=None)['tree_id']}/predictions"

    def score() -> None:
        answer = service.client.post(url, content=io.BytesIO(new), headers={"Accept": "text/csv"})
        assert answer.content.count(b"\n") == ROWS + 1

    return median_seconds(score, 3)


def rows() -> Iterator[list[object]]:
    with serving() as service:
        for make in (numeric, mixed):
            training, new = make(TRAINING_ROWS, 1), make(ROWS, 2)
            own, (classes, whole) = own_seconds(service, training, new), peer_seconds(training, new)
            yield [make.__name__, own, whole, whole / own, classes, classes / own]


def main() -> None:
    print_table(["20 columns", "Gaintree, s", "Peer, s", "Times", "Peer, classes only, s", "Times"], rows())


if __name__ == "__main__":
    main()

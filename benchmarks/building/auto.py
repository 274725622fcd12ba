"""A default run over HTTP, which is `auto` with ten folds, beside one grid search of scikit-learn's tree."""

import tempfile
from pathlib import Path

from ..harness import print_table, seconds, serving
from ..speed.upload import upload
from . import peers
from .builder import SEED
from .shapes import SHAPES


def measure(shape: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        SHAPES[shape](SEED).write_csv(path := Path(folder, "table.csv"))
        with serving() as service:
            dataset = upload(service.url, path)
            own = seconds(lambda: service.build(dataset, criterion="auto"))
        search = peers.fit("grid search", path, limit=120)
    return [shape, own, *([search.seconds, f"{search.seconds / own:.1f}×"] if search else ["Stopped", ""])]


def main() -> None:
    header = ["Shape", "auto with ten folds, s", "Grid search, s", "Ahead"]
    print_table(header, map(measure, ["20k-numeric", "50k-mixed", "100k-numeric", "200k-missing-3"]))


if __name__ == "__main__":
    main()

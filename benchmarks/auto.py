"""What `auto` costs over HTTP, beside a default run and one C5.0 build called from R."""

import tempfile
from pathlib import Path

from . import peers
from .harness import median_seconds, print_table, serving
from .shapes import SHAPES
from .upload import upload


def measure(shape: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder, serving() as service:
        SHAPES[shape](2027).write_csv(path := Path(folder, "table.csv"))
        dataset = upload(service.url, path)
        auto, default = (
            median_seconds(lambda: service.build(dataset, criterion=criterion, validation=None), 3)  # noqa: B023
            for criterion in ("auto", "gain_ratio")
        )
        c50 = peers.fit("C5.0", path, 60) if shape == "adult" and "C5.0" in peers.installed() else None
    return [shape, auto, default, auto / default, *([c50.seconds, auto / c50.seconds] if c50 else ["", ""])]


def main() -> None:
    header = ["Shape", "auto, s", "Default, s", "Ratio", "C5.0, s", "Ratio"]
    print_table(header, map(measure, ["adult", "numeric", "categorical"]))


if __name__ == "__main__":
    main()

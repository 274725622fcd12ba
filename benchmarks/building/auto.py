"""What `auto` costs over HTTP, beside a C4.5 run and one C5.0 build called from R."""

import tempfile
from pathlib import Path

from ..harness import median_seconds, print_table, serving
from ..speed.upload import upload
from . import peers
from .shapes import SHAPES


def measure(shape: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder, serving() as service:
        SHAPES[shape](2027).write_csv(path := Path(folder, "table.csv"))
        dataset = upload(service.url, path)
        auto, c45 = (
            median_seconds(lambda: service.build(dataset, criterion=criterion, validation=None), 3)  # noqa: B023
            for criterion in ("auto", "gain_ratio")
        )
        c50 = peers.fit("C5.0", path, 60) if shape == "adult" and "C5.0" in peers.installed() else None
    return [shape, auto, c45, auto / c45, *([c50.seconds, auto / c50.seconds] if c50 else ["", ""])]


def main() -> None:
    header = ["Shape", "auto, s", "C4.5, s", "Ratio", "C5.0, s", "Ratio"]
    print_table(header, map(measure, ["adult", "numeric", "categorical"]))


if __name__ == "__main__":
    main()

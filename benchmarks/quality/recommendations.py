"""Whether anything is recommended that is below the baseline or clearly beaten, on the public tables."""

from collections.abc import Iterator

from tests.support.comparisons import seeded_sets, unsound_advice
from tests.support.service import Service

from ..harness import print_table, reference_data, serving
from ..speed.experiments import compare

SETS = 200
SCHEMES = {"10 × 10 folds": {"repeats": 10}, "10 folds": {}, "One hold-out": {"holdout": 0.3}}


def measure(service: Service) -> Iterator[list[object]]:
    files = sorted(reference_data().glob("*.csv"))
    datasets = [service.upload(file.read_bytes(), name=file.stem) for file in files]
    for scheme, validation in SCHEMES.items():
        runs = service.get(compare(service, *datasets, validation=validation))["runs"]
        comparisons = [
            service.get("/v1/comparison", run=[run["id"] for run in runs if run["dataset_id"] in chosen])
            for chosen in seeded_sets(datasets, SETS)
        ]
        advice = [(each["ranks"] or each["datasets"][0])["recommended"] for each in comparisons]
        unsound = [fault for each in comparisons for fault in unsound_advice(each)]
        yield [scheme, len(comparisons), advice.count(None), "; ".join(unsound) or "None"]


def main() -> None:
    with serving() as service:
        print_table(["Validation", "Comparisons", "Recommending nothing", "Unsound advice"], measure(service))


if __name__ == "__main__":
    main()

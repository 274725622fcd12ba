"""The service's own comparison of its criteria, as docs/choosing-a-criterion.md shows it."""

from collections import Counter

from ..harness import print_table, reference_data, serving
from ..speed.experiments import compare

CRITERIA = ["gain_ratio", "information_gain", "v_per_value", "gain_per_value", "gini", "chi_square", "mdl"]


def main() -> None:
    with serving() as service:
        files = sorted(reference_data().glob("*.csv"))
        datasets = [service.upload(file.read_bytes(), name=file.stem) for file in files]
        comparison = service.get(compare(service, *datasets, criteria=CRITERIA))

    runs, ranks = {run["id"]: run for run in comparison["runs"]}, comparison["ranks"]
    against_default = Counter(
        (runs[pair["b"]]["criterion"], pair["verdict"])
        for pair in comparison["pairs"]
        if runs[pair["a"]]["criterion"] == CRITERIA[0]
    )
    verdicts = {
        "Better": "b_better",
        "Equivalent": "equivalent",
        "Undecided": "undecided",
        "Worse": "a_better",
    }
    print(f"> {comparison['summary']}\n\nThe critical difference is {ranks['critical_difference']:.2f}.")
    print_table(
        ["Criterion", "Mean rank", "Mean accuracy", "Leaves", *verdicts],
        (
            [f"`{each['label']}`", f"{each['mean_rank']:.2f}", f"{each['mean']:.2%}", f"{each['leaves']:.1f}"]
            + [
                against_default[each["label"], verdict] if each["label"] != CRITERIA[0] else ""
                for verdict in verdicts.values()
            ]
            for each in ranks["methods"]
        ),
    )
    cells: dict[str, list[str]] = {}
    for run in runs.values():
        cells.setdefault(run["dataset"], []).append(f"{100 * run['mean']:.1f} ({run['leaves']:,.0f})")
    print_table(["Table", *(f"`{name}`" for name in CRITERIA)], ([name, *row] for name, row in cells.items()))


if __name__ == "__main__":
    main()

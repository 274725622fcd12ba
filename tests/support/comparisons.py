"""Checks on comparisons, which the tests make briefly and the benchmarks in full."""

import random
from collections import Counter
from dataclasses import replace

from gaintree.evaluate import ComparedRun, DatasetSummary, FoldScores, compare, validate
from gaintree.learn import Learner

from .tables import HALVES


def validate_halves(table, validation, options=()):
    """The metrics of two settings that are equal by construction: each ignores one of the HALVES."""
    settings = (validation.restrict({"ignore": half, **dict(options)}) for half in HALVES)
    return [validate(Learner(table, "gain_ratio", each), table, validation) for each in settings]


def has_winner(both_metrics, metric="accuracy", **changed_scores):
    dataset = DatasetSummary("d", None, "y", [])
    scores = [replace(FoldScores.of(metrics, metric), **changed_scores) for metrics in both_metrics]
    runs = [ComparedRun(name, dataset, name, {}, {}, own) for name, own in zip("ab", scores, strict=True)]
    return compare(runs, metric)["pairs"][0]["verdict"] in ("a_better", "b_better")


def seeded_sets(names, count):
    """Each name alone, all of them together, and `count` sets of three to six."""
    draw = random.Random(0)
    return [
        *([name] for name in names),
        names,
        *(draw.sample(names, draw.randint(3, 6)) for _ in range(count)),
    ]


def unsound_advice(comparison):
    """What a comparison on accuracy recommends and must not, judged from its document alone."""
    runs = {run["id"]: run for run in comparison["runs"]}
    wins = [
        (runs[pair["a"]], runs[pair["b"]])
        if pair["verdict"] == "a_better"
        else (runs[pair["b"]], runs[pair["a"]])
        for pair in comparison["pairs"]
        if pair["verdict"].endswith("_better")
    ]
    for dataset in comparison["datasets"]:
        if run := runs.get(dataset["recommended"]):
            if run["mean"] <= run["baseline"]:
                yield f"{run['label']} does not beat the baseline on {run['dataset']}"
            if any(loser is run for _, loser in wins):
                yield f"{run['label']} is clearly beaten on {run['dataset']}"
    if label := (comparison["ranks"] or {}).get("recommended"):
        if sum(run["mean"] - run["baseline"] for run in runs.values() if run["label"] == label) <= 0:
            yield f"{label} does not beat the baseline on average"
        lost = Counter(winner["label"] for winner, loser in wins if loser["label"] == label)
        won = Counter(loser["label"] for winner, loser in wins if winner["label"] == label)
        for rival in lost - won:
            yield f"{label} clearly loses to {rival} more often than it wins"

"""The comparison document: runs against each other on each dataset, and methods across datasets."""

from collections.abc import Sequence
from itertools import chain
from math import comb
from typing import Any

import numpy as np

from ..errors import Refusal
from .entries import ComparedRun, FoldScores, check_paired, differing_options
from .metrics import METRICS, plain
from .statistics import DECIMALS, LEVEL, Estimate, critical_difference, friedman, holm, rank
from .summary import Wording, describe_caveats

Document = dict[str, Any]

ROPE = 0.01
"""The default region of practical equivalence: one point."""
MAX_PAIRS = 10_000
"""Past this many, each dataset's best run is paired with the others, and they not with each other."""


def compare(entries: Sequence[ComparedRun], metric: str = "accuracy", rope: float = ROPE) -> Document:
    for entry in entries:
        if entry.validation is None:
            message = f"Run {entry.id} has no validation, so it has no metrics. Run it again with validation."
            raise Refusal("not_validated", message, option="validation")
    by_dataset: dict[str, list[ComparedRun]] = {}
    for entry in entries:
        by_dataset.setdefault(entry.dataset.id, []).append(entry)
    named = sorted(set().union(*map(differing_options, by_dataset.values())))
    left_out = [_leave_out(entry, named, metric) for entry in entries if entry.outcome is None]
    groups = [kept for group in by_dataset.values() if (kept := [entry for entry in group if entry.outcome])]
    if not groups:
        first = left_out[0]
        raise Refusal("nothing_to_compare", f"No run can be compared. Run {first['id']}: {first['reason']}")

    wording = Wording(metric, rope)
    all_pairs = sum(comb(len(group), 2) for group in groups) <= MAX_PAIRS
    parts = [_compare_on_dataset(group, named, wording, all_pairs) for group in groups]
    datasets, runs_by_dataset, pairs_by_dataset = zip(*parts, strict=True)
    runs, pairs = list(chain(*runs_by_dataset)), list(chain(*pairs_by_dataset))
    ranks = _rank_methods(runs_by_dataset, metric)
    differing = sorted(differing_options(entries))
    finding = datasets[0]["summary"] if len(groups) == 1 else wording.across_datasets(ranks, runs, pairs)
    return {
        "metric": metric,
        "rope": rope,
        "summary": " ".join([finding, *describe_caveats(differing, left_out)]),
        "differing_options": differing,
        "runs": runs,
        "pairs": pairs,
        "datasets": list(datasets),
        "ranks": ranks,
        "left_out": left_out,
    }


def _leave_out(entry: ComparedRun, named: Sequence[str], metric: str) -> Document:
    usual = (
        "It was cancelled." if entry.status == "cancelled" else f"No fold had the rows that {metric} needs."
    )
    return {**_identify(entry, named), "status": entry.status, "reason": entry.error or usual}


def _identify(entry: ComparedRun, named: Sequence[str]) -> Document:
    return {
        "id": entry.id,
        "name": entry.name,
        "dataset_id": entry.dataset.id,
        "dataset": entry.dataset.name,
        "criterion": entry.criterion,
        "options": entry.only(named),
        "label": entry.label(named),
    }


def _compare_on_dataset(
    entries: Sequence[ComparedRun], named: Sequence[str], wording: Wording, all_pairs: bool
) -> tuple[Document, list[Document], list[Document]]:
    outcomes = [entry.outcome for entry in entries if entry.outcome]
    check_paired(entries, outcomes)
    scores = np.array([outcome.scores for outcome in outcomes])
    scores = scores[:, ~np.isnan(scores).any(axis=0)]
    if not scores.size:
        message = f"No fold is large enough to give {wording.metric} for every run. Use fewer folds."
        raise Refusal("nothing_to_compare", message, option="metric")
    means = Estimate.of(scores, outcomes[0].overlap)
    metric = METRICS[wording.metric]
    intervals = means.interval().clip(metric.lowest, metric.highest)
    runs = [
        {
            **_identify(entry, named),
            "tree_id": entry.tree_id,
            "folds": scores.shape[1],
            "mean": mean,
            "interval": interval if means.freedom else None,
            "baseline": outcome.baseline,
            "leaves": outcome.leaves,
            "depth": outcome.depth,
        }
        for entry, outcome, mean, interval in zip(
            entries, outcomes, means.mean.tolist(), intervals.tolist(), strict=True
        )
    ]
    best = int(np.argmax(metric.sign * means.mean.round(DECIMALS)))
    others = np.delete(np.arange(len(runs)), best)
    a, b = np.triu_indices(len(runs), 1) if all_pairs else (np.full_like(others, best), others)
    tests = _test_pairs(scores[a] - scores[b], outcomes[0], comb(len(runs), 2), metric.sign, wording.rope)
    pairs = [
        {
            "a": entries[i].id,
            "b": entries[j].id,
            "dataset_id": entries[i].dataset.id,
            **test,
            "same_trees": outcomes[i].trees_fingerprint == outcomes[j].trees_fingerprint,
        }
        for i, j, test in zip(a.tolist(), b.tolist(), tests, strict=True)
    ]
    recommended, summary = wording.on_dataset(entries, runs, pairs, runs[best])
    dataset = {
        "id": entries[0].dataset.id,
        "name": entries[0].dataset.name,
        "baseline": outcomes[0].baseline,
        "best": runs[best]["id"],
        "recommended": recommended["id"],
        "summary": summary,
    }
    return dataset, runs, pairs


def _test_pairs(
    differences: np.ndarray, like: FoldScores, family: int, sign: int, rope: float
) -> list[Document]:
    estimate = Estimate.of(differences, like.overlap)
    p_values = estimate.p_value()
    columns = estimate.mean, estimate.interval(), p_values, holm(p_values, family), estimate.regions(rope)
    tests = []
    for difference, interval, p_value, p_adjusted, regions in zip(*map(plain, columns), strict=True):
        probabilities = dict(zip(("a_better", "equivalent", "b_better"), regions[::sign], strict=True))
        verdict = "undecided"
        if estimate.freedom and probabilities["equivalent"] >= 1 - LEVEL:
            verdict = "equivalent"
        elif estimate.freedom and p_adjusted < LEVEL:
            verdict = "a_better" if sign * difference > 0 else "b_better"
        tests.append(
            {
                "difference": difference,
                "interval": interval if estimate.freedom else None,
                "p_value": p_value,
                "p_adjusted": p_adjusted,
                "probabilities": probabilities if estimate.freedom else None,
                "verdict": verdict,
            }
        )
    return tests


def _rank_methods(runs_by_dataset: Sequence[Sequence[Document]], metric: str) -> Document | None:
    """A method is a label. Ranks need a full table, so a dataset that lacks a method is passed over."""
    methods = {run["label"]: run for runs in runs_by_dataset for run in runs}
    labelled = ({run["label"]: run for run in runs} for runs in runs_by_dataset)
    table = [[runs[label] for label in methods] for runs in labelled if len(runs) == len(methods)]
    if len(methods) < 2 or len(table) < 2:
        return None
    means, leaves = (np.array([[run[name] for run in runs] for runs in table]) for name in ("mean", "leaves"))
    ranks = np.array([rank(METRICS[metric].sign * row) for row in means])
    figures = np.array([ranks.mean(axis=0), means.mean(axis=0), np.exp(np.log(leaves).mean(axis=0))]).T
    ranked = [
        {"label": label, "criterion": run["criterion"], "mean_rank": mean_rank, "mean": mean, "leaves": size}
        for (label, run), (mean_rank, mean, size) in zip(methods.items(), figures.tolist(), strict=True)
    ]
    statistic, p_value = friedman(ranks)
    return {
        "datasets": len(table),
        "methods": sorted(ranked, key=lambda method: method["mean_rank"]),
        "friedman": {"statistic": statistic, "p_value": p_value},
        "critical_difference": critical_difference(len(methods), len(table)),
    }

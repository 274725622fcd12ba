"""The comparison document: runs against each other on each dataset, and methods across datasets."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np

from ...errors import Refusal
from ..metrics import METRICS
from .paired import PairedScores, beat_baseline, judge_pairs
from .recommendation import Verdicts, best_of, recommend_method, recommend_run
from .runs import ComparedRun, check_paired, check_same_costs, differing_options
from .statistics import critical_difference, friedman, rank
from .summary import DatasetSummarizer, RanksSummarizer, write_summary

Document = dict[str, Any]

ROPE = 0.01
"""The default region of practical equivalence: one point."""
MAX_PAIRS = 10_000
"""Past this many, only the pairs that include a dataset's best run are tested."""


def compare(runs: Sequence[ComparedRun], metric: str = "accuracy", rope: float = ROPE) -> Document:
    for run in runs:
        if run.validation is None:
            message = f"Run {run.id} has no validation, so it has no metrics. Run it again with validation."
            raise Refusal("not_validated", message, option="validation")
    by_dataset: dict[str, list[ComparedRun]] = {}
    for run in runs:
        by_dataset.setdefault(run.dataset.id, []).append(run)
    # A label names only the options that differ among the runs of one dataset.
    named = sorted(set().union(*map(differing_options, by_dataset.values())))
    left_out = [_leave_out(run, named, metric) for run in runs if run.fold_scores is None]
    scored = ([run for run in group if run.fold_scores] for group in by_dataset.values())
    groups = [group for group in scored if group]
    if not groups:
        first = left_out[0]
        raise Refusal("nothing_to_compare", f"No run can be compared. Run {first['id']}: {first['reason']}")

    all_pairs = sum(comb(len(group), 2) for group in groups) <= MAX_PAIRS
    datasets, runs_by_dataset, pairs = [], [], []
    for group in groups:
        own_runs, own_pairs = _measure(group, named, metric, rope, all_pairs)
        dataset, sentences = _judge_dataset(group, own_runs, own_pairs, metric, rope)
        datasets.append(dataset)
        runs_by_dataset.append(own_runs)
        pairs += own_pairs
    described = [run for own_runs in runs_by_dataset for run in own_runs]
    ranks = _rank_methods(runs_by_dataset, metric)
    if len(datasets) > 1:
        verdicts = Verdicts(described, pairs, "label")
        chosen = None
        if ranks:
            chosen = recommend_method(ranks, described, verdicts, METRICS[metric].sign)
            ranks["recommended"] = chosen and chosen["label"]
        sentences = RanksSummarizer(metric, rope, verdicts).sentences(ranks, described, chosen)
    return {
        "metric": metric,
        "rope": rope,
        "summary": write_summary(sentences, len(left_out)),
        "differing_options": sorted(differing_options(runs)),
        "runs": described,
        "pairs": pairs,
        "datasets": datasets,
        "ranks": ranks,
        "left_out": left_out,
    }


def _leave_out(run: ComparedRun, named: Sequence[str], metric: str) -> Document:
    lacking = f"No fold had the rows that {metric} needs, or the run is from a release without that metric."
    usual = "It was cancelled." if run.status == "cancelled" else lacking
    return {**_identify(run, named), "status": run.status, "reason": run.error or usual}


def _identify(run: ComparedRun, named: Sequence[str]) -> Document:
    return {
        "id": run.id,
        "name": run.name,
        "dataset_id": run.dataset.id,
        "dataset": run.dataset.name,
        "criterion": run.criterion,
        "options": run.pick_options(named),
        "label": run.label(named),
    }


def _measure(
    runs: Sequence[ComparedRun], named: Sequence[str], metric_name: str, rope: float, all_pairs: bool
) -> tuple[list[Document], list[Document]]:
    """The runs of one dataset, and their pairs."""
    scores = [run.fold_scores for run in runs if run.fold_scores]
    check_paired(runs, scores)
    if metric_name == "cost":
        check_same_costs(runs, scores[0].classes)
    metric, paired = METRICS[metric_name], PairedScores(scores)
    figures = paired.each()
    intervals = figures.interval().clip(metric.lowest, metric.highest).tolist()
    beats_baseline = beat_baseline(paired.over_baseline(), metric.sign)
    described = [
        {
            **_identify(run, named),
            "tree_id": run.tree_id,
            "folds": own.folds,
            "mean": own.run.figure,
            "interval": interval if figures.df else None,
            "baseline": own.baseline.figure,
            "beats_baseline": beats,
            "leaves": own.leaves,
            "depth": own.depth,
        }
        for run, own, interval, beats in zip(runs, scores, intervals, beats_baseline, strict=True)
    ]
    best = described.index(dict(best_of(described, metric.sign)))
    others = np.delete(np.arange(len(runs)), best)
    a, b = np.triu_indices(len(runs), 1) if all_pairs else (np.full_like(others, best), others)
    tests = judge_pairs(paired.differences(a, b), comb(len(runs), 2), metric.sign, rope)
    pairs = [
        {
            "a": runs[i].id,
            "b": runs[j].id,
            "dataset_id": runs[i].dataset.id,
            **test,
            "same_trees": scores[i].trees_fingerprint == scores[j].trees_fingerprint,
        }
        for i, j, test in zip(a.tolist(), b.tolist(), tests, strict=True)
    ]
    return described, pairs


def _judge_dataset(
    compared: Sequence[ComparedRun],
    runs: Sequence[Document],
    pairs: Sequence[Document],
    metric: str,
    rope: float,
) -> tuple[Document, list[str]]:
    """The dataset's part of the document, and the sentences of its summary."""
    verdicts, sign = Verdicts(runs, pairs, "id"), METRICS[metric].sign
    best, chosen = best_of(runs, sign), recommend_run(runs, verdicts, sign)
    sentences = DatasetSummarizer(metric, rope, verdicts).sentences(compared, runs, chosen)
    dataset = {
        "id": best["dataset_id"],
        "name": best["dataset"],
        "baseline": best["baseline"],
        "best": best["id"],
        "recommended": chosen and chosen["id"],
        "summary": write_summary(sentences),
    }
    return dataset, sentences


def _rank_methods(runs_by_dataset: Sequence[Sequence[Document]], metric: str) -> Document | None:
    """A method is a label. Ranks need a full table, so a dataset that lacks a method is passed over."""
    methods = {run["label"]: run for runs in runs_by_dataset for run in runs}
    labelled = ({run["label"]: run for run in runs} for runs in runs_by_dataset)
    table = [[runs[label] for label in methods] for runs in labelled if len(runs) == len(methods)]
    if len(methods) < 2 or len(table) < 2:
        return None
    means = np.array([[run["mean"] for run in runs] for runs in table])
    leaves = np.array([[run["leaves"] for run in runs] for runs in table])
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

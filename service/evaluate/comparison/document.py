"""The comparison document: runs against each other on each dataset, and methods across datasets."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import comb
from typing import Any

import numpy as np

from ...errors import Refusal
from ..metrics import METRICS, json_figures
from .runs import ComparedRun, check_paired, differing_options
from .statistics import DECIMALS, LEVEL, MeanEstimate, critical_difference, friedman, holm, rank
from .summary import Summarizer, describe_caveats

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

    summarizer = Summarizer(metric, rope)
    all_pairs = sum(comb(len(group), 2) for group in groups) <= MAX_PAIRS
    parts = [_compare_on_dataset(group, named, summarizer, all_pairs) for group in groups]
    datasets, runs_by_dataset, pairs_by_dataset = zip(*parts, strict=True)
    described, pairs = list(chain(*runs_by_dataset)), list(chain(*pairs_by_dataset))
    ranks = _rank_methods(runs_by_dataset, metric)
    differing = sorted(differing_options(runs))
    finding = datasets[0]["summary"]
    if len(datasets) > 1:
        finding = summarizer.across_datasets(ranks, described, pairs)
    return {
        "metric": metric,
        "rope": rope,
        "summary": " ".join([finding, *describe_caveats(differing, left_out)]),
        "differing_options": differing,
        "runs": described,
        "pairs": pairs,
        "datasets": list(datasets),
        "ranks": ranks,
        "left_out": left_out,
    }


def _leave_out(run: ComparedRun, named: Sequence[str], metric: str) -> Document:
    usual = "It was cancelled." if run.status == "cancelled" else f"No fold had the rows that {metric} needs."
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


def _compare_on_dataset(
    runs: Sequence[ComparedRun], named: Sequence[str], summarizer: Summarizer, all_pairs: bool
) -> tuple[Document, list[Document], list[Document]]:
    fold_scores = [run.fold_scores for run in runs if run.fold_scores]
    check_paired(runs, fold_scores)
    scores = np.array([own.scores for own in fold_scores])
    scores = scores[:, ~np.isnan(scores).any(axis=0)]
    if not scores.size:
        message = f"No fold is large enough to give {summarizer.metric} for every run. Use fewer folds."
        raise Refusal("nothing_to_compare", message, option="metric")
    means = MeanEstimate.of(scores, fold_scores[0].overlap)
    metric = METRICS[summarizer.metric]
    intervals = means.interval().clip(metric.lowest, metric.highest).tolist()
    described = [
        {
            **_identify(run, named),
            "tree_id": run.tree_id,
            "folds": scores.shape[1],
            "mean": mean,
            "interval": interval if means.df else None,
            "baseline": own.baseline,
            "leaves": own.leaves,
            "depth": own.depth,
        }
        for run, own, mean, interval in zip(runs, fold_scores, means.mean.tolist(), intervals, strict=True)
    ]
    best = int(np.argmax(metric.sign * means.mean.round(DECIMALS)))
    others = np.delete(np.arange(len(runs)), best)
    a, b = np.triu_indices(len(runs), 1) if all_pairs else (np.full_like(others, best), others)
    differences = MeanEstimate.of(scores[a] - scores[b], fold_scores[0].overlap)
    tests = _test_pairs(differences, comb(len(runs), 2), metric.sign, summarizer.rope)
    pairs = [
        {
            "a": runs[i].id,
            "b": runs[j].id,
            "dataset_id": runs[i].dataset.id,
            **test,
            "same_trees": fold_scores[i].trees_fingerprint == fold_scores[j].trees_fingerprint,
        }
        for i, j, test in zip(a.tolist(), b.tolist(), tests, strict=True)
    ]
    recommended, summary = summarizer.on_dataset(runs, described, pairs, described[best])
    dataset = {
        "id": runs[0].dataset.id,
        "name": runs[0].dataset.name,
        "baseline": fold_scores[0].baseline,
        "best": described[best]["id"],
        "recommended": recommended["id"],
        "summary": summary,
    }
    return dataset, described, pairs


def _test_pairs(estimate: MeanEstimate, family: int, sign: int, rope: float) -> Iterator[Document]:
    """`estimate` holds each pair's difference. `family` counts all pairs, for Holm's adjustment."""
    raw = estimate.p_value()
    p_values, p_adjusted = json_figures(raw), json_figures(holm(raw, family))
    intervals, regions = estimate.interval().tolist(), estimate.rope_probabilities(rope).tolist()
    for pair, difference in enumerate(estimate.mean.tolist()):
        above, within, below = regions[pair]
        a_better, b_better = (above, below) if sign > 0 else (below, above)
        probabilities = {"a_better": a_better, "equivalent": within, "b_better": b_better}
        verdict = "undecided"
        if estimate.df and within >= 1 - LEVEL:
            verdict = "equivalent"
        elif estimate.df and p_adjusted[pair] < LEVEL:
            verdict = "a_better" if sign * difference > 0 else "b_better"
        yield {
            "difference": difference,
            "interval": intervals[pair] if estimate.df else None,
            "p_value": p_values[pair],
            "p_adjusted": p_adjusted[pair],
            "probabilities": probabilities if estimate.df else None,
            "verdict": verdict,
        }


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

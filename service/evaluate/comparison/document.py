"""The comparison document: runs against each other on each dataset, and methods across datasets."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np

from ...errors import Refusal
from ..metrics import METRICS, choose_metric
from .paired import PairedScores, beat_baseline, judge_pairs
from .recommendation import Verdicts, best_of, recommend_method, recommend_run
from .runs import ComparedRun, Labels, check_paired, check_same_costs, differing_options
from .scores import check_rope, choose_rope
from .statistics import critical_difference, friedman, rank
from .summary import DatasetSummarizer, RanksSummarizer, say_guessing, write_summary

Document = dict[str, Any]

MAX_PAIRS = 10_000
"""Past this many, only the pairs that include a dataset's best run are tested."""


def compare(runs: Sequence[ComparedRun], metric: str | None = None, rope: float | None = None) -> Document:
    """Without a metric or a rope, those that suit the runs are used."""
    _check_comparable(runs)
    metric = choose_metric(metric, runs[0].dataset.task)
    check_rope(rope, metric)
    by_dataset: dict[str, list[ComparedRun]] = {}
    for run in runs:
        by_dataset.setdefault(run.dataset.id, []).append(run)
    labels = Labels(list(by_dataset.values()))
    left_out = [_leave_out(run, labels, metric) for run in runs if run.fold_scores is None]
    scored = ([run for run in group if run.fold_scores] for group in by_dataset.values())
    groups = [group for group in scored if group]
    if not groups:
        first = left_out[0]
        raise Refusal("nothing_to_compare", f"No run can be compared. Run {first['id']}: {first['reason']}")

    all_pairs = sum(comb(len(group), 2) for group in groups) <= MAX_PAIRS
    datasets, runs_by_dataset, pairs = [], [], []
    for group in groups:
        own_rope = choose_rope(rope, metric, _baseline_of(group))
        own_runs, own_pairs = _measure(group, labels, metric, own_rope, all_pairs)
        dataset, sentences = _judge_dataset(group, own_runs, own_pairs, metric, own_rope)
        datasets.append(dataset)
        runs_by_dataset.append(own_runs)
        pairs += own_pairs
    described = [run for own_runs in runs_by_dataset for run in own_runs]
    ropes = {dataset["rope"] for dataset in datasets}
    rope, ranks = ropes.pop() if len(ropes) == 1 else None, None
    if len(datasets) > 1:
        ranks, sentences = _judge_methods(runs_by_dataset, pairs, metric, rope, _guessing(runs, metric))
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


def _check_comparable(runs: Sequence[ComparedRun]) -> None:
    for run in runs:
        if run.validation is None:
            message = f"Run {run.id} has no validation, so it has no metrics. Run it again with validation."
            raise Refusal("not_validated", message, option="validation")
    by_task = {run.dataset.task: run.id for run in runs}
    if len(by_task) > 1:
        message = (
            f"Run {by_task['classification']} predicts classes and run {by_task['regression']} a quantity, "
            "so no metric suits both. Compare each kind on its own."
        )
        raise Refusal("tasks_differ", message, option="run")


def _baseline_of(runs: Sequence[ComparedRun]) -> float:
    return max(run.fold_scores.baseline.figure for run in runs if run.fold_scores)


def _guessing(runs: Sequence[ComparedRun], metric: str) -> str:
    return say_guessing(metric, any(run.options.get("costs") for run in runs))


def _leave_out(run: ComparedRun, labels: Labels, metric: str) -> Document:
    lacking = f"No fold had the rows that {metric} needs, or the run is from a release without that metric."
    usual = "It was cancelled." if run.status == "cancelled" else lacking
    return {**_identify(run, labels), "status": run.status, "reason": run.error or usual}


def _identify(run: ComparedRun, labels: Labels) -> Document:
    return {
        "id": run.id,
        "name": run.name,
        "dataset_id": run.dataset.id,
        "dataset": run.dataset.name,
        "criterion": run.criterion,
        "options": labels.options(run),
        "label": labels.of(run),
        "built_with": run.built_with,
    }


def _measure(
    runs: Sequence[ComparedRun], labels: Labels, metric_name: str, rope: float, all_pairs: bool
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
            **_identify(run, labels),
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
    summarizer = DatasetSummarizer(metric, rope, _guessing(compared, metric), verdicts)
    sentences = [*summarizer.caveats(), *summarizer.sentences(compared, runs, chosen)]
    dataset = {
        "id": best["dataset_id"],
        "name": best["dataset"],
        "baseline": best["baseline"],
        "rope": rope,
        "best": best["id"],
        "recommended": chosen and chosen["id"],
        "summary": write_summary(sentences),
    }
    return dataset, sentences


def _judge_methods(
    runs_by_dataset: Sequence[Sequence[Document]],
    pairs: Sequence[Document],
    metric: str,
    rope: float | None,
    guessing: str,
) -> tuple[Document | None, list[str]]:
    """The ranks across datasets, and the sentences of their summary."""
    if METRICS[metric].has_unit:
        runs_by_dataset, pairs = _without_units(runs_by_dataset, pairs)
    runs = [run for own_runs in runs_by_dataset for run in own_runs]
    ranks, verdicts, chosen = _rank_methods(runs_by_dataset, metric), Verdicts(runs, pairs, "label"), None
    if ranks:
        chosen = recommend_method(ranks, runs, verdicts, METRICS[metric].sign)
        ranks["recommended"] = chosen and chosen["label"]
    summarizer = RanksSummarizer(metric, rope, guessing, verdicts)
    return ranks, [*summarizer.caveats(), *summarizer.sentences(ranks, runs, chosen)]


def _without_units(
    runs_by_dataset: Sequence[Sequence[Document]], pairs: Sequence[Document]
) -> tuple[list[list[Document]], list[Document]]:
    """With figures as shares of their dataset's baseline, since dollars and metres have no mean."""
    units = {runs[0]["dataset_id"]: runs[0]["baseline"] or 1 for runs in runs_by_dataset}

    def scaled(row: Document, *names: str) -> Document:
        return row | {name: row[name] / units[row["dataset_id"]] for name in names}

    runs = [[scaled(run, "mean", "baseline") for run in own_runs] for own_runs in runs_by_dataset]
    return runs, [scaled(pair, "difference") for pair in pairs]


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

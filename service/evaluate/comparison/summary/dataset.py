"""The summary of the runs on one dataset."""

from collections.abc import Iterator, Sequence

from ....prose import join_words
from ..recommendation import Row, best_of, is_smaller, lead
from ..runs import ComparedRun
from ..same_trees import group_same_trees, why_same
from .wording import (
    DOMINANT_SHARE,
    Wording,
    can_be_listed,
    labels_of,
    name_or_count,
    same_size,
    say_leaves,
    without,
)

FEW_ROWS = 100
FEW_RUNS = 8


class DatasetSummarizer(Wording):
    def sentences(
        self, compared: Sequence[ComparedRun], runs: Sequence[Row], chosen: Row | None
    ) -> list[str]:
        if chosen is None:
            return list(self._nothing(compared, runs))
        result, baseline = self.score(chosen["mean"]), self.figure(chosen["baseline"])
        if len(runs) == 1:
            return [
                f"{chosen['label']} reaches {result} with {say_leaves(chosen)}.",
                f"That clearly beats {self.guessing}, which gets {baseline}.",
            ]
        labels = {run["id"]: run["label"] for run in runs}
        groups = group_same_trees(compared)
        same_trees = [_same_trees([labels[run.id] for run in group], why_same(group)) for group in groups]
        against = f"against {baseline} for {self.guessing}"
        if groups and len(groups[0]) == len(runs):
            return [same_trees[0], f"They reach {result} with {say_leaves(chosen)}, {against}."]
        # Among many runs, some always build the same trees.
        return [*self._advice(runs, chosen, against, groups), *(same_trees if len(runs) <= FEW_RUNS else ())]

    def _advice(
        self, runs: Sequence[Row], chosen: Row, against: str, groups: Sequence[Sequence[ComparedRun]]
    ) -> Iterator[str]:
        twins = {run.id for group in groups if chosen["id"] in (run.id for run in group) for run in group}
        others = [run for run in runs if run is not chosen]
        beaten = [run for run in others if self.verdicts.wins(chosen, run)]
        tied = [run for run in others if self.verdicts.are_tied(chosen, run)]
        undecided = without(others, [*beaten, *tied], "id")
        result = f"{self.score(chosen['mean'])}, {against}"
        if len(tied) == len(others) and same_size(chosen, tied):
            everyone = name_or_count(labels_of(runs), "runs", "the")
            yield f"It makes no difference: {everyone} do equally well, with about {say_leaves(chosen)}."
            yield f"{chosen['label']} reaches {result}."
            return
        if beaten or any(is_smaller(chosen, run) for run in tied):
            yield f"Prefer {chosen['label']}, which reaches {result}."
        else:
            yield f"{chosen['label']} is a good choice, with {result}."
        if beaten:
            runner_up = best_of(beaten, self.sign)
            closest = self.figure(runner_up["mean"])
            gets = f"which gets {closest}" if len(beaten) == 1 else f"which get {closest} at best"
            # A doubt about runs that score below a beaten one would make them sound like the runners-up.
            rivals = [run for run in undecided if self.sign * run["mean"] >= self.sign * runner_up["mean"]]
            rest = f", but {self._doubt(chosen, rivals)}" if rivals else ""
            yield f"It clearly beats {name_or_count(labels_of(beaten), 'runs')}, {gets}{rest}."
        elif undecided:
            sizes = ", and their trees are about the same size" if same_size(chosen, undecided) else ""
            yield _capitalize(f"{self._doubt(chosen, undecided)}{sizes}.")
        if tied := [run for run in tied if run["id"] not in twins]:
            yield self.tie(chosen, tied, "runs")

    def _doubt(self, chosen: Row, undecided: Sequence[Row]) -> str:
        names, closest = name_or_count(labels_of(undecided), "runs"), best_of(undecided, self.sign)
        is_level = self.figure(closest["mean"]) == self.figure(chosen["mean"])
        if is_level or self.sign * closest["mean"] > self.sign * chosen["mean"]:
            return f"this data cannot tell it from {names}"
        return f"its lead over {names} could be chance"

    def _nothing(self, compared: Sequence[ComparedRun], runs: Sequence[Row]) -> Iterator[str]:
        scores = [run.fold_scores for run in compared if run.fold_scores]
        best = best_of(runs, self.sign)
        who = best["label"] if len(runs) == 1 else f"The best run, {best['label']},"
        if best["interval"] is None:
            baseline = self.figure(best["baseline"])
            yield f"{who} reaches {self.score(best['mean'])}, against {baseline} for {self.guessing}."
            if any(score.run.by_part is None for score in scores):
                yield "An earlier version stored too little to tell that from chance, so run this again."
            else:
                yield "There are too few test rows to tell that from chance, so nothing is recommended."
            return
        yield f"{_none_beats(labels_of(runs))} {self.guessing}, which gets {self.score(best['baseline'])}."
        only_leaves = all(run["leaves"] == 1 for run in runs)
        if only_leaves:
            yield "Every tree is a single leaf."
        else:
            who = "It" if len(runs) == 1 else who
            doubt = ", a lead that could be chance" if lead(best, self.sign) > 0 else ""
            yield f"{who} gets {self.figure(best['mean'])}{doubt}."
        costs = [run.options.get("costs") for run in compared]
        if self.metric == "accuracy" and costs[0] and costs.count(costs[0]) == len(costs):
            yield "Accuracy does not weigh errors by their costs, so compare on cost instead."
        elif self.metric == "accuracy" and best["baseline"] >= DOMINANT_SHARE:
            retry = "try class_weights or the criterion auto, and " if only_leaves else ""
            yield f"Accuracy says little when one class is so common, so {retry}compare on roc_auc instead."
        elif scores[0].rows < FEW_ROWS:
            yield f"With only {scores[0].rows} rows to test on, it is hard to show more."
        elif self.metric == "accuracy" and not only_leaves:
            yield "Comparing on roc_auc may show more."


def _none_beats(labels: Sequence[str]) -> str:
    match list(dict.fromkeys(labels)):
        case [only]:
            return f"{only} does not clearly beat"
        case [one, other] if can_be_listed([one, other]):
            return f"Neither {one} nor {other} clearly beats"
        case _:
            return f"None of {name_or_count(labels, 'runs', 'the')} clearly beats"


def _same_trees(labels: Sequence[str], reason: str) -> str:
    is_listed = can_be_listed(labels) and len(set(labels)) == len(labels)
    who = join_words(labels) if is_listed else f"{len(labels):,} runs"
    return f"{who} built the same trees, because {reason}."


def _capitalize(text: str) -> str:
    return text[0].upper() + text[1:]

"""A comparison in two or three plain sentences: the advice first, and then its reasons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..metrics import METRICS
from ..prose import join_words
from .recommendation import Row, Verdicts, best_of, is_smaller, lead, outranks
from .runs import ComparedRun
from .same_trees import group_same_trees, why_same
from .scores import FoldScores

MOST_SENTENCES = 3
MOST_NAMED = 3
FEW_ROWS = 100
DOMINANT_SHARE = 2 / 3
"""A class with this share of the rows makes accuracy a blunt measure."""
GUESSING = "always guessing the commonest class"


def write_summary(sentences: Sequence[str], left_out: int = 0) -> str:
    """The sentences come in order of importance, and the last give way."""
    if not left_out:
        return " ".join(sentences[:MOST_SENTENCES])
    note = "One run has no result and is" if left_out == 1 else f"{left_out:,} runs have no result and are"
    return " ".join([*sentences[: MOST_SENTENCES - 1], f"{note} left out."])


@dataclass(frozen=True)
class Wording:
    """What both kinds of summary say alike."""

    metric: str
    rope: float
    verdicts: Verdicts

    @property
    def sign(self) -> int:
        return METRICS[self.metric].sign

    def figure(self, value: float) -> str:
        return f"{value:.1%}" if METRICS[self.metric].is_share else f"{value:z.3f}"

    def score(self, value: float) -> str:
        metric = METRICS[self.metric]
        figure = self.figure(value)
        return f"{figure} {metric.title}" if metric.is_share else f"a {metric.title} of {figure}"

    def tie(self, chosen: Row, tied: Sequence[Row], noun: str) -> str:
        margin = f"{self.rope:g}"
        if METRICS[self.metric].is_share:
            margin = "one point" if self.rope == 0.01 else f"{100 * self.rope:g} points"
        same = f"It scores the same as {_name(_labels(tied), noun)}"
        same += f" to within {margin}" if self.rope else ""
        largest = max(tied, key=lambda row: row["leaves"])
        if is_smaller(chosen, largest):
            most = "up to " if len(tied) > 1 else ""
            return f"{same}, with smaller trees: {_leaves(chosen)} against {most}{_size(largest)}."
        return f"{same}, with trees of about the same size." if _same_size(chosen, tied) else f"{same}."


class DatasetSummarizer(Wording):
    def sentences(
        self, compared: Sequence[ComparedRun], runs: Sequence[Row], chosen: Row | None
    ) -> list[str]:
        if chosen is None:
            return list(self._nothing(runs, [run.fold_scores for run in compared if run.fold_scores]))
        result, baseline = self.score(chosen["mean"]), self.figure(chosen["baseline"])
        if len(runs) == 1:
            return [
                f"{chosen['label']} reaches {result} with {_leaves(chosen)}.",
                f"That clearly beats {GUESSING}, which gets {baseline}.",
            ]
        labels = {run["id"]: run["label"] for run in runs}
        groups = group_same_trees(compared)
        same_trees = [_same_trees([labels[run.id] for run in group], why_same(group)) for group in groups]
        against = f"against {baseline} for {GUESSING}"
        if groups and len(groups[0]) == len(runs):
            return [same_trees[0], f"They reach {result} with {_leaves(chosen)}, {against}."]
        return [*self._advice(runs, chosen, against, groups), *same_trees]

    def _advice(
        self, runs: Sequence[Row], chosen: Row, against: str, groups: Sequence[Sequence[ComparedRun]]
    ) -> Iterator[str]:
        twins = {run.id for group in groups if chosen["id"] in (run.id for run in group) for run in group}
        others = [run for run in runs if run is not chosen]
        beaten = [run for run in others if self.verdicts.wins(chosen, run)]
        tied = [run for run in others if self.verdicts.are_tied(chosen, run)]
        undecided = _without(others, [*beaten, *tied], "id")
        result = f"{self.score(chosen['mean'])}, {against}"
        if len(tied) == len(others) and _same_size(chosen, tied):
            everyone = _name(_labels(runs), "runs", "the")
            yield f"It makes no difference: {everyone} do equally well, with about {_leaves(chosen)}."
            yield f"{chosen['label']} reaches {result}."
            return
        if beaten or any(is_smaller(chosen, run) for run in tied):
            yield f"Prefer {chosen['label']}, which reaches {result}."
        else:
            yield f"{chosen['label']} is a good choice, with {result}."
        if beaten:
            closest = self.figure(best_of(beaten, self.sign)["mean"])
            gets = f"which gets {closest}" if len(beaten) == 1 else f"which get {closest} at best"
            rest = f", but {self._doubt(chosen, undecided)}" if undecided else ""
            yield f"It clearly beats {_name(_labels(beaten), 'runs')}, {gets}{rest}."
        elif undecided:
            sizes = ", and their trees are about the same size" if _same_size(chosen, undecided) else ""
            yield _capitalize(f"{self._doubt(chosen, undecided)}{sizes}.")
        if tied := [run for run in tied if run["id"] not in twins]:
            yield self.tie(chosen, tied, "runs")

    def _doubt(self, chosen: Row, undecided: Sequence[Row]) -> str:
        names, closest = _name(_labels(undecided), "runs"), best_of(undecided, self.sign)
        is_level = self.figure(closest["mean"]) == self.figure(chosen["mean"])
        if is_level or self.sign * closest["mean"] > self.sign * chosen["mean"]:
            return f"this data cannot tell it from {names}"
        return f"its lead over {names} could be chance"

    def _nothing(self, runs: Sequence[Row], scores: Sequence[FoldScores]) -> Iterator[str]:
        best = best_of(runs, self.sign)
        who = best["label"] if len(runs) == 1 else f"The best run, {best['label']},"
        if best["interval"] is None:
            baseline = self.figure(best["baseline"])
            yield f"{who} reaches {self.score(best['mean'])}, against {baseline} for {GUESSING}."
            if any(score.run.by_part is None for score in scores):
                yield "An earlier version stored too little to tell that from chance, so run this again."
            else:
                yield "There are too few test rows to tell that from chance, so nothing is recommended."
            return
        verb = "does not clearly beat" if len(runs) == 1 else "clearly beats"
        subject = best["label"] if len(runs) == 1 else "None of these runs"
        yield f"{subject} {verb} {GUESSING}, which gets {self.score(best['baseline'])}."
        only_leaves = all(run["leaves"] == 1 for run in runs)
        if only_leaves:
            yield "Every tree is a single leaf."
        else:
            who = "It" if len(runs) == 1 else who
            doubt = ", a lead that could be chance" if lead(best, self.sign) > 0 else ""
            yield f"{who} gets {self.figure(best['mean'])}{doubt}."
        if self.metric == "accuracy" and best["baseline"] >= DOMINANT_SHARE:
            retry = "try class_weights or the criterion auto, and " if only_leaves else ""
            yield f"Accuracy says little when one class is so common, so {retry}compare on roc_auc instead."
        elif scores[0].rows < FEW_ROWS:
            yield f"With only {scores[0].rows} rows to test on, it is hard to show more."
        elif self.metric == "accuracy" and not only_leaves:
            yield "Comparing on roc_auc may show more."


class RanksSummarizer(Wording):
    def sentences(self, ranks: Row | None, runs: Sequence[Row], chosen: Row | None) -> list[str]:
        names = {run["dataset_id"]: run["dataset"] for run in runs}
        learned = {run["dataset_id"] for run in runs if run["beats_baseline"]}
        unlearned = [run for run in runs if run["dataset_id"] not in learned]
        is_blunt = self.metric == "accuracy" and any(run["baseline"] >= DOMINANT_SHARE for run in unlearned)
        if not learned:
            hint = "Accuracy says little when one class is very common, so compare on roc_auc instead."
            return [
                f"Nothing clearly beats {GUESSING} on any of these datasets.",
                hint if is_blunt else "So no method is recommended.",
            ]
        if ranks is None:
            sentences = self._unranked(runs, len(learned), len(names))
        elif chosen is None:
            sentences = self._nothing(ranks, names)
        else:
            sentences = self._advice(ranks, chosen, names)
        if unlearned:
            where = _places({run["dataset_id"] for run in unlearned}, names)
            hint = ", so try roc_auc there" if is_blunt else ""
            sentences.append(f"On {where}, nothing clearly beats {GUESSING}{hint}.")
        return sentences

    def _unranked(self, runs: Sequence[Row], learned: int, datasets: int) -> list[str]:
        where = f"{learned} of the {datasets} datasets" if learned < datasets else "every dataset"
        if len(labels := set(_labels(runs))) == 1:
            return [f"{labels.pop()} clearly beats {GUESSING} on {where}.", "No other method was tried."]
        return [
            "The methods cannot be ranked, because no two datasets have all of them.",
            "Each dataset has a summary of its own.",
        ]

    def _advice(self, ranks: Row, chosen: Row, names: dict[str, str | None]) -> list[str]:
        over = f"the {ranks['datasets']} datasets"
        over += " that have every method" if ranks["datasets"] < len(names) else ""
        result = f"averages {self.score(chosen['mean'])} over {over}"
        others = [method for method in ranks["methods"] if method is not chosen]
        beaten = [method for method in others if self.verdicts.wins(chosen, method)]
        behind = [method for method in others if outranks(chosen, method, ranks, self.verdicts)]
        tied = [method for method in others if self.verdicts.are_tied(chosen, method)]
        reasons = []
        if beaten:
            won = {win.dataset_id for method in beaten for win in self.verdicts.wins(chosen, method)}
            lost = {win.dataset_id for method in others for win in self.verdicts.wins(method, chosen)}
            but = f"though it loses on {_places(lost, names)}" if lost else "and never clearly loses"
            everywhere = all(len(self.verdicts.wins(chosen, method)) == len(won) for method in beaten)
            whom = _name(_labels(beaten), "methods") if everywhere else "another method"
            reasons.append(f"It clearly beats {whom} on {_places(won, names)}, {but}.")
        elif behind:
            reasons.append(f"It ranks clearly above {_name(_labels(behind), 'methods')}.")
        elif undecided := _without(others, tied, "label"):
            reasons.append(f"None of them clearly sets it apart from {_name(_labels(undecided), 'methods')}.")
        if tied:
            reasons.append(self.tie(chosen, tied, "methods"))
        if beaten or behind or any(is_smaller(chosen, method) for method in tied):
            return [f"Prefer {chosen['label']}, which {result}.", *reasons]
        return [f"{chosen['label']} is a good choice, and {result}.", *reasons]

    def _nothing(self, ranks: Row, names: dict[str, str | None]) -> list[str]:
        opening = "No one method suits all of these datasets, so choose for each on its own."
        methods = {method["label"]: method for method in ranks["methods"]}
        if not (labels := self.verdicts.trade_off()):
            return [opening, f"Each method falls short somewhere, of another or of {GUESSING}."]
        one, other = (methods[label] for label in labels)
        won, lost = (
            _places({win.dataset_id for win in self.verdicts.wins(*pair)}, names)
            for pair in [(one, other), (other, one)]
        )
        return [opening, f"{one['label']} clearly beats {other['label']} on {won}, but loses on {lost}."]


def _labels(rows: Iterable[Row]) -> list[str]:
    return [row["label"] for row in rows]


def _without(rows: Sequence[Row], unwanted: Sequence[Row], key: str) -> list[Row]:
    keys = {row[key] for row in unwanted}
    return [row for row in rows if row[key] not in keys]


def _name(labels: Sequence[str], noun: str, many: str = "") -> str:
    """A few are named, and more are counted."""
    if len(labels) <= MOST_NAMED:
        return join_words(labels)
    return f"{many} {len(labels):,} {noun}" if many else f"{len(labels):,} other {noun}"


def _places(dataset_ids: set[str], names: dict[str, str | None]) -> str:
    if len(dataset_ids) == len(names):
        return "every dataset"
    named = {name for dataset_id in dataset_ids if (name := names[dataset_id])}
    if len(named) == len(dataset_ids) <= MOST_NAMED:
        return join_words(sorted(named))
    return "one dataset" if len(dataset_ids) == 1 else f"{len(dataset_ids)} datasets"


def _same_trees(labels: Sequence[str], reason: str) -> str:
    who = join_words(labels) if len(set(labels)) == len(labels) <= MOST_NAMED else f"{len(labels):,} runs"
    return f"{who} built the same trees, because {reason}."


def _same_size(one: Row, others: Sequence[Row]) -> bool:
    return not any(is_smaller(one, other) or is_smaller(other, one) for other in others)


def _capitalize(text: str) -> str:
    return text[0].upper() + text[1:]


def _leaves(row: Row) -> str:
    return "1 leaf" if _size(row) == "1" else f"{_size(row)} leaves"


def _size(row: Row) -> str:
    return f"{row['leaves']:.1f}".removesuffix(".0") if row["leaves"] < 20 else f"{row['leaves']:,.0f}"

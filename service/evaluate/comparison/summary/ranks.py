"""The summary of the methods across datasets."""

from collections.abc import Sequence

from ....prose import join_words
from ...metrics import METRICS
from ..recommendation import Row, is_smaller, outranks
from .wording import (
    DOMINANT_SHARE,
    MOST_NAMED,
    Wording,
    labels_of,
    name_or_count,
    without,
)


class RanksSummarizer(Wording):
    def score(self, value: float) -> str:
        """Across datasets, a figure with a unit comes as a share of the baseline's."""
        metric = METRICS[self.metric]
        return f"{value:.1%} of the baseline's {metric.title}" if metric.has_unit else super().score(value)

    def sentences(self, ranks: Row | None, runs: Sequence[Row], chosen: Row | None) -> list[str]:
        names = {run["dataset_id"]: run["dataset"] for run in runs}
        learned = {run["dataset_id"] for run in runs if run["beats_baseline"]}
        unlearned = [run for run in runs if run["dataset_id"] not in learned]
        is_blunt = self.metric == "accuracy" and any(run["baseline"] >= DOMINANT_SHARE for run in unlearned)
        if not learned:
            title = METRICS[self.metric].title
            hint = "Accuracy says little when one class is very common, so compare on roc_auc instead."
            return [
                f"In {title}, nothing clearly beats {self.guessing} on any of these datasets.",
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
            sentences.append(f"On {where}, nothing clearly beats {self.guessing}{hint}.")
        return sentences

    def _unranked(self, runs: Sequence[Row], learned: int, datasets: int) -> list[str]:
        where = f"{learned} of the {datasets} datasets" if learned < datasets else "every dataset"
        if len(labels := set(labels_of(runs))) == 1:
            return [f"{labels.pop()} clearly beats {self.guessing} on {where}.", "No other method was tried."]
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
            whom = name_or_count(labels_of(beaten), "methods") if everywhere else "another method"
            reasons.append(f"It clearly beats {whom} on {_places(won, names)}, {but}.")
        elif behind:
            reasons.append(f"It ranks clearly above {name_or_count(labels_of(behind), 'methods')}.")
        elif undecided := without(others, tied, "label"):
            reasons.append(
                f"Its difference from {name_or_count(labels_of(undecided), 'methods')} could be chance."
            )
        if tied:
            reasons.append(self.tie(chosen, tied, "methods"))
        if beaten or behind or any(is_smaller(chosen, method) for method in tied):
            return [f"Prefer {chosen['label']}, which {result}.", *reasons]
        return [f"{chosen['label']} is a good choice, and {result}.", *reasons]

    def _nothing(self, ranks: Row, names: dict[str, str | None]) -> list[str]:
        opening = "No one method suits all of these datasets, so choose for each on its own."
        methods = {method["label"]: method for method in ranks["methods"]}
        if not (labels := self.verdicts.trade_off()):
            return [opening, f"Each method falls short somewhere, of another or of {self.guessing}."]
        one, other = (methods[label] for label in labels)
        won, lost = (
            _places({win.dataset_id for win in self.verdicts.wins(*pair)}, names)
            for pair in [(one, other), (other, one)]
        )
        return [opening, f"{one['label']} clearly beats {other['label']} on {won}, but loses on {lost}."]


def _places(dataset_ids: set[str], names: dict[str, str | None]) -> str:
    if len(dataset_ids) == len(names):
        return "every dataset"
    named = {name for dataset_id in dataset_ids if (name := names[dataset_id])}
    if len(named) == len(dataset_ids) <= MOST_NAMED:
        return join_words(sorted(named))
    return "one dataset" if len(dataset_ids) == 1 else f"{len(dataset_ids)} datasets"

"""An evaluation in a few plain sentences: whatever spoils it, the result, and then what else to know."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...prose import join_words
from ...tree import Tree
from ..comparison.scores import FoldScores
from ..comparison.summary.wording import Phrases, name_or_count, say_guessing

Pairs = Mapping[tuple[int, int], Mapping[str, Any]]


class Standing(NamedTuple):
    label: str
    tree: Tree
    scores: FoldScores
    result: Mapping[str, Any]

    def has_warning(self, code: str) -> bool:
        return any(warning["code"] == code for warning in self.result["warnings"])


def summarize(standings: Sequence[Standing], best: int, pairs: Pairs, metric: str, rope: float) -> str:
    leader = standings[best]
    words = Phrases(metric, rope, say_guessing(metric, leader.tree.costs is not None))
    scores = leader.scores
    rows = "1 row" if scores.rows == 1 else f"{scores.rows:,} rows"
    result = f"{words.score(scores.run.figure)} on {rows}"
    baseline = f"{words.guessing}, which gets {words.figure(scores.baseline.figure)}"
    faults = list(_faults(standings))
    if len(standings) == 1:
        beats = "clearly beats" if leader.result["beats_baseline"] else "does not clearly beat"
        sentences = [f"{leader.label} reaches {result}.", f"That {beats} {baseline}."]
    else:
        sentences = list(_against_others(standings, best, pairs, words, result, may_advise=not faults))
        if not leader.result["beats_baseline"]:
            sentences.append(f"{leader.label} does not clearly beat {baseline}.")
    return " ".join([*words.caveats(), *faults, *sentences, *_remarks(standings, metric)])


def _against_others(
    standings: Sequence[Standing], best: int, pairs: Pairs, words: Phrases, result: str, may_advise: bool
) -> Iterator[str]:
    by_verdict: dict[str, list[Standing]] = {"better": [], "equivalent": [], "undecided": []}
    for (a, b), pair in pairs.items():
        if best in (a, b):
            verdict = "better" if pair["verdict"].endswith("better") else pair["verdict"]
            by_verdict["equivalent" if pair["same_trees"] else verdict].append(standings[a + b - best])

    def named(others: Sequence[Standing]) -> str:
        closest = words.figure(words.sign * max(words.sign * each.scores.run.figure for each in others))
        gets = f"gets {closest}" if len(others) == 1 else f"get {closest} at best"
        return f"{name_or_count([each.label for each in others], 'trees')}, which {gets}"

    beaten, tied, undecided = by_verdict.values()
    label = standings[best].label
    is_winner = may_advise and not tied and not undecided
    yield f"Prefer {label}, which reaches {result}." if is_winner else f"{label} reaches {result}."
    if beaten:
        yield f"{'It' if may_advise else 'On these rows it'} clearly beats {named(beaten)}."
    if undecided:
        yield f"These rows cannot tell it from {named(undecided)}."
    if tied:
        yield f"It scores the same{words.margin()} as {named(tied)}."


def _faults(standings: Sequence[Standing]) -> Iterator[str]:
    """Why these rows are no fair test, so that the summary must not advise on a tree."""
    if trained := [each.label for each in standings if each.has_warning("training_rows")]:
        whose = "its" if len(set(trained)) == 1 else "their"
        yield f"These rows include training rows of {join_words(trained)}, so {whose} scores are too hopeful."
    if all(each.has_warning("target_changed") for each in standings):
        yield f"{standings[0].tree.target!r} is far from its training values, and may be in another unit."


def _remarks(standings: Sequence[Standing], metric: str) -> Iterator[str]:
    if drifted := [repr(name) for each in standings for name in each.result["drift"]["drifted"]]:
        yield f"{join_words(drifted)} {'has' if len(set(drifted)) == 1 else 'have'} drifted since training."
    if lacking := [each.label for each in standings if each.has_warning("new_classes")]:
        yield f"Some rows have a class that {join_words(lacking)} never saw in training."
    if metric == "accuracy" and any(each.tree.costs is not None for each in standings):
        yield "A tree with costs gives up accuracy on purpose, so judge by cost or roc_auc."

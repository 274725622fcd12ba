"""The bias probe: how often a criterion prefers a column of pure noise, by that column's number of values."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .. import learn
from ..errors import Refusal
from ..prose import join_words
from ..table import Table
from ..tree import TOLERANCE

NOISE_VALUES = (2, 10, 100)
MAX_CELLS = 2_000_000
"""A larger table is sampled: this bounds rows times columns, and rows times classes."""
MIN_ROWS, MAX_ROWS = 2_000, 100_000

Scores = Mapping[str, float]


class ClassNoise:
    """Gives each criterion's score for columns of noise on some rows."""

    most_rows = MAX_ROWS

    def __init__(self, table: Table, rows: np.ndarray) -> None:
        self.labels, self.classes = table.labels[rows], len(table.classes)

    def draw(self, values: int, trials: int, random: np.random.Generator) -> Iterator[Scores]:
        """A column's (branches, classes) counts are drawn directly, which costs nothing per row."""
        sizes = np.bincount(self.labels, minlength=self.classes)
        for _ in range(trials):
            counts = random.multinomial(sizes, np.full(values, 1 / values))
            yield learn.score_split(counts.T.astype(float, order="C"))

    def all_different(self) -> Scores:
        counts = np.zeros((len(self.labels), self.classes))
        counts[np.arange(len(self.labels)), self.labels] = 1
        return learn.score_split(counts)


class QuantityNoise:
    """Has the methods of ClassNoise. Each trial is a pass over the rows, so it takes fewer."""

    most_rows = 20_000

    def __init__(self, table: Table, rows: np.ndarray) -> None:
        offsets = table.quantities[rows] - table.quantities[rows[0]]
        self.powers = (offsets - offsets.mean()) ** np.arange(3)[:, None]

    def draw(self, values: int, trials: int, random: np.random.Generator) -> Iterator[Scores]:
        for _ in range(trials):
            column = random.integers(values, size=self.powers.shape[1])
            yield learn.score_moments(np.column_stack([np.bincount(column, each) for each in self.powers]))

    def all_different(self) -> Scores:
        return learn.score_moments(self.powers.T.copy())


def probe_bias(
    table: Table, trials: int = 100, seed: int = 0, ignore: Collection[str] = ()
) -> dict[str, Any]:
    if unknown := set(ignore) - set(table.by_name):
        message = f"The dataset has no column {min(unknown)!r} to ignore."
        raise Refusal("unknown_column", message, option="ignore")
    real = [column for column in table.columns if column.name != table.target and column.name not in ignore]
    if not real:
        raise Refusal("no_attributes", "Every attribute is ignored. Leave in at least one.", option="ignore")
    table = Table([*real, table.by_name[table.target]], table.target)

    random = np.random.default_rng(seed)
    noise_of = ClassNoise if table.task == "classification" else QuantityNoise
    size = min(table.rows, noise_of.most_rows, max(MAX_CELLS // max(len(real), len(table.classes)), MIN_ROWS))
    rows = np.sort(random.choice(table.rows, size, replace=False, shuffle=False))
    columns, real_scores = noise_of(table, rows), learn.score_attributes(table, rows)
    kinds = [(values, False, columns.draw(values, trials, random)) for values in NOISE_VALUES]
    noise = [
        {"values": values, "all_different": all_different, **_rank_noise(scores, real_scores)}
        for values, all_different, scores in [*kinds, (size, True, [columns.all_different()])]
    ]
    return {
        "rows": table.rows,
        "sampled_rows": size,
        "trials": trials,
        "seed": seed,
        "summary": _summarize(noise),
        "best_real": {
            criterion: {"attribute": real[scores.argmax()].name, "score": float(scores.max())}
            for criterion, scores in real_scores.items()
        },
        "noise": noise,
    }


def _rank_noise(noise: Iterable[Scores], real_scores: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """How often these noise columns score above all real attributes, and above any one."""
    trials, beaten = list(noise), {}
    for criterion, real in real_scores.items():
        scores = np.array([[each[criterion]] for each in trials])
        # The margin is relative, since a variance is in the target's own unit.
        beaten[criterion] = scores > real + TOLERANCE * np.abs(real)
    return {
        "wins": {criterion: float(above.all(axis=1).mean()) for criterion, above in beaten.items()},
        "outranks": {criterion: float(above.mean()) for criterion, above in beaten.items()},
    }


def _summarize(noise: Sequence[Mapping[str, Any]]) -> str:
    """Names each criterion beside the first kind of noise that wins under it in most trials."""
    sound, findings = list(noise[0]["wins"]), []
    for kind in noise:
        if misled := [criterion for criterion in sound if kind["wins"][criterion] > 0.5]:
            values = "all-different" if kind["all_different"] else kind["values"]
            findings.append(f"with {values} values under {join_words(misled)}")
            sound = [criterion for criterion in sound if criterion not in misled]
    if not findings:
        return "Under every criterion the best real attribute holds its own against each kind of noise."
    resisting = f" The best real attribute holds its own under {join_words(sound)}." if sound else ""
    return f"Noise usually beats every real attribute {'; '.join(findings)}.{resisting}"

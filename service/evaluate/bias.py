"""The bias probe: how often a criterion prefers a column of pure noise, by that column's number of values."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .. import learn
from ..errors import Refusal
from ..table import Table
from ..tree import TOLERANCE
from .prose import join_words

NOISE_VALUES = (2, 10, 100)
MAX_CELLS = 2_000_000
"""A larger table is sampled: this bounds rows times columns, and rows times classes."""
MIN_ROWS, MAX_ROWS = 2_000, 100_000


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
    size = min(table.rows, MAX_ROWS, max(MAX_CELLS // max(len(real), len(table.classes)), MIN_ROWS))
    rows = np.sort(random.choice(table.rows, size, replace=False, shuffle=False))
    labels, real_scores = table.labels[rows], learn.score_attributes(table, rows)

    all_different = np.zeros((size, len(table.classes)))
    all_different[np.arange(size), labels] = 1
    class_sizes = np.bincount(labels, minlength=len(table.classes))
    noise = []
    for values in NOISE_VALUES:
        # The (branches, classes) counts of a noise column are drawn directly, which costs nothing per row.
        draws = (random.multinomial(class_sizes, np.full(values, 1 / values)) for _ in range(trials))
        columns = (counts.T.astype(float, order="C") for counts in draws)
        noise.append({"values": values, "all_different": False, **_score_noise(columns, real_scores)})
    noise.append({"values": size, "all_different": True, **_score_noise([all_different], real_scores)})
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


def _score_noise(columns: Iterable[np.ndarray], real_scores: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """How often these noise columns score above all real attributes, and above any one."""
    trials = [learn.score_split(counts) for counts in columns]
    beaten = {
        criterion: np.array([[scores[criterion]] for scores in trials]) > real + TOLERANCE
        for criterion, real in real_scores.items()
    }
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

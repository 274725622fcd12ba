"""How one attribute has moved.

Each is judged on all the rows, not on those that reach its nodes. So a change high in the tree is not blamed
on the attributes below, and one that is tested only deep in the tree is seen as well as any.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...prose import say_apart, say_share
from ...table import UNSEEN, Attribute, format_date
from .bins import count_categories, count_ordered
from .significance import ordered_evidence, rise_evidence, share_evidence, strongest, unordered_evidence

CHANGES = ("absent", "blank", "missing", "unseen", "values", "moved_on")
_BLANK_LEVEL = 0.005


@dataclass
class AttributeDrift:
    attribute: Attribute
    rows: int
    known: np.ndarray  # the cells that are not missing, ascending
    level: float  # for each of its two tests: of the missing share, and of the known values
    training_missing: float | None = None
    out_of_range: float | None = None
    distance: float | None = None
    change: str | None = None
    message: str | None = None

    @classmethod
    def of(cls, attribute: Attribute, cells: np.ndarray, level: float) -> "AttributeDrift":
        return cls(attribute, len(cells), np.sort(cells[~np.isnan(cells)]), level)

    @property
    def drifted(self) -> bool:
        return self.change not in (None, "moved_on")

    @property
    def missing(self) -> float:
        return (self.rows - len(self.known)) / self.rows

    @property
    def unseen(self) -> float:
        return self._unseen_rows / self.rows

    @property
    def _unseen_rows(self) -> int:
        return int(np.count_nonzero(self.known == UNSEEN)) if self.attribute.type == "categorical" else 0

    def note(self, change: str, finding: str) -> None:
        """The first change that is noted stands."""
        if self.change is None:
            self.change, self.message = change, f"{self.attribute.name!r} {finding}."

    def note_moved_on(self) -> None:
        kind = "dates" if self.attribute.type == "date" else "counters"
        self.note("moved_on", f"has moved on, as {kind} do, and the tree treats later values like its latest")

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.attribute.name,
            "type": self.attribute.type,
            "drifted": self.drifted,
            "change": self.change,
            "missing": self.missing,
            "training_missing": self.training_missing,
            "unseen": self.unseen,
            "out_of_range": self.out_of_range,
            "distance": self.distance,
            "message": self.message,
        }

    def compare_missing(self, missing: int, rows: int) -> None:
        """With so many missing in so many training rows."""
        self.training_missing = missing / rows
        if not len(self.known) and ((missing + 1) / (rows + 2)) ** self.rows < _BLANK_LEVEL:
            self.note("blank", "is blank in every row")
        if share_evidence(missing, rows, self.rows - len(self.known), self.rows) < self.level:
            shares = f"{say_share(self.missing)} of the rows, against {say_share(missing / rows)}"
            self.note("missing", f"is missing in {shares} in training")

    def compare_unseen(self, expected: int, known_rows: int) -> None:
        if rise_evidence(expected, known_rows, self._unseen_rows, len(self.known)) < self.level / 2:
            self.note("unseen", f"has a category new since training in {say_share(self.unseen)} of the rows")

    def compare_profile(self, profile: Mapping[str, Any], all_cells: np.ndarray) -> None:
        """`all_cells` are those of every row, even if the rest is measured on a sample."""
        before = np.array(profile["counts"], float)
        self.compare_missing(profile["missing"], profile["missing"] + sum(profile["counts"]))
        self.out_of_range = 0.0
        if not len(self.known):
            return
        if self.attribute.type == "categorical":
            self._compare_categories(profile, before)
        else:
            self._compare_ordered(profile, before, all_cells)

    def _compare_categories(self, profile: Mapping[str, Any], before: np.ndarray) -> None:
        listed, categories = np.array(profile["listed"], np.intp), self.attribute.categories
        now = count_categories(self.known, listed)
        self.compare_unseen(before[-1], before.sum())
        # Training's last bin has the categories that it met once. They are among the others from now on.
        before, now = (np.append(counts[:-2], counts[-2:].sum()) for counts in (before, now))
        then, since = before / before.sum(), now / now.sum()
        self.distance = float(np.abs(since - then).sum() / 2)
        if unordered_evidence(before, now, len(categories)) < self.level / 2:
            moved = int(np.abs(since - then).argmax())
            what = repr(categories[listed[moved]]) if moved < len(listed) else "a rare category"
            shares = f"{say_share(since[moved])} of its values, against {say_share(then[moved])}"
            self.note("values", f"has {what} as {shares} in training")

    def _compare_ordered(self, profile: Mapping[str, Any], before: np.ndarray, all_cells: np.ndarray) -> None:
        now = count_ordered(self.known, np.array(profile["edges"], float))
        outside, median = now[0] + now[-1], float(self.known[(len(self.known) - 1) // 2])
        self.out_of_range = float(outside / self.rows)
        self.distance = float(np.abs((now / now.sum() - before / before.sum()).cumsum()).max())
        # A fresh value lies beyond the training rows about as often as one of those is the least or greatest.
        beyond = rise_evidence(2, before.sum() + 2, outside, now.sum())
        if strongest([beyond, ordered_evidence(before, now)]) >= self.level:
            return
        is_date = self.attribute.type == "date"
        if (is_date and median >= profile["median"]) or _counts_on(profile, all_cells):
            self.note_moved_on()
            return
        medians = median, profile["median"]
        since, then = map(format_date, medians) if is_date else say_apart(*medians)
        finding = f"has a median of {since}, against {then} in training"
        if self.distance < 0.1 or since == then:
            finding = "has its values spread otherwise than in training"
        if self.out_of_range >= 0.01:
            finding += f", and {say_share(self.out_of_range)} of the rows are outside the training range"
        self.note("values", finding)


def _counts_on(profile: Mapping[str, Any], cells: np.ndarray) -> bool:
    """Whether a counter goes on from where training ended, or at its old pace. In a new unit it would not."""
    if "step" not in profile:
        return False
    step, first, last = profile["step"], profile["edges"][0], profile["edges"][-1]
    if last <= np.nanmin(cells) <= last + step + (last - first) / 10:
        return True
    # A measurement that the rows were sorted by rises too, but it thins out at its ends and has no pace.
    if np.diff(profile["edges"]).max(initial=0) > max((last - first) / 4, step):
        return False
    later = np.unique(cells[cells > last])
    return len(later) > 1 and np.ptp(later) / (len(later) - 1) <= 1.5 * step

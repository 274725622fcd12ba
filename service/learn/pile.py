"""The rows of the nodes that are waiting their turn, and the stack that says whose they are.

A node's rows are one stretch of the pile. Dividing rearranges it as [missing | heaviest branch | others].
A branch that takes no missing rows is used where it lies. One that does is merged with them in its turn.
"""

from typing import NamedTuple

import numpy as np

from ..kernels import inlined
from .data import label_of
from .draft import Draft

FRAME = np.dtype(
    [
        ("node", np.int64),
        ("start", np.int64),
        ("end", np.int64),
        ("missing_start", np.int64),
        ("missing_end", np.int64),
        ("share", np.float64),  # of each missing row
        ("destination", np.int64),  # where the merged rows go
        ("free", np.int64),  # nothing in the pile from here on is needed
        ("heaviest", np.int64),  # once divided: the heaviest child, and where its rows end
        ("heaviest_end", np.int64),
        ("divided", np.bool_),
        ("unit", np.bool_),  # whether every weight is 1
    ],
    align=True,
)


class Pile(NamedTuple):
    members: np.ndarray  # as in Rows
    weights: np.ndarray
    entries: np.ndarray  # (sorted columns, rows) in order; positions count from the start of the stretch
    frames: np.ndarray  # FRAME
    height: np.ndarray  # (1,) the frames in use

    @classmethod
    def of(cls, members: np.ndarray, weights: np.ndarray, columns: int, room: int) -> "Pile":
        """One frame, for the root, with these rows. The caller fills in the entries."""
        rows = len(members)
        arrays = np.empty(room, np.int64), np.empty(room), np.empty((columns, room), np.int64)
        pile = cls(*arrays, np.empty(256, FRAME), np.ones(1, np.int64))
        pile.members[:rows], pile.weights[:rows] = members, weights
        pile.frames[0] = (0, 0, rows, 0, 0, 0, 0, rows, 0, 0, False, (weights == 1).all())
        return pile

    def take_top(self, spare: int) -> "Pile":
        """Pop the top frame, into a pile of its own with room for `spare` times its rows."""
        self.height[0] -= 1
        start, end = self.frames[self.height[0]][["start", "end"]].item()
        apart = Pile.of(
            self.members[start:end], self.weights[start:end], len(self.entries), (end - start) * spare
        )
        apart.entries[:, : end - start] = self.entries[:, start:end]
        return apart

    def doubled(self) -> "Pile":
        members, weights, entries = (
            np.concatenate([part, np.empty_like(part)], axis=-1) for part in self[:3]
        )
        return self._replace(members=members, weights=weights, entries=entries)


@inlined
def push(pile: Pile, node: int, start: int, end: int, free: int, unit: bool) -> int:
    frame = pile.frames[pile.height[0]]
    frame.node, frame.start, frame.end, frame.free, frame.unit = node, start, end, free, unit
    frame.missing_start, frame.missing_end, frame.divided = 0, 0, False
    pile.height[0] += 1
    return pile.height[0] - 1


@inlined
def copy(source: np.ndarray, target: np.ndarray) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def take_missing(pile: Pile, scratch: np.ndarray) -> bool:
    """Merge the top frame's share of the missing rows into its own. False if the pile has no room."""
    frame = pile.frames[pile.height[0] - 1]
    missing = frame.missing_end - frame.missing_start
    if not missing:
        return True
    start, end = frame.destination, frame.destination + missing + frame.end - frame.start
    if end > len(pile.members):
        return False
    copy(pile.members[frame.missing_start : frame.missing_end], pile.members[start:])
    copy(pile.members[frame.start : frame.end], pile.members[start + missing :])
    whole, shared = pile.weights[frame.missing_start : frame.missing_end], pile.weights[start:]
    for index in range(missing):
        shared[index] = whole[index] * frame.share
    copy(pile.weights[frame.start : frame.end], pile.weights[start + missing :])
    for column in range(len(pile.entries)):
        entries = pile.entries[column]
        copy(entries[frame.missing_start : frame.missing_end], scratch)
        _merge(scratch[:missing], entries[frame.start : frame.end], entries[start:end])
    frame.start, frame.end, frame.free = start, end, max(frame.free, end)
    frame.missing_start, frame.missing_end, frame.unit = 0, 0, False
    return True


@inlined
def _merge(missing: np.ndarray, known: np.ndarray, merged: np.ndarray) -> None:
    """Merge two sorted lists of entries. The known rows' positions move up, to follow the missing rows."""
    shift, taken = len(missing), 0
    for index in range(len(known)):
        entry = known[index] + shift
        while taken < shift and missing[np.uint64(taken)] < entry:
            merged[np.uint64(index + taken)] = missing[np.uint64(taken)]
            taken += 1
        merged[np.uint64(index + taken)] = entry
    copy(missing[taken:], merged[len(known) + taken :])


@inlined
def add_up_classes(pile: Pile, counts: np.ndarray) -> tuple[float, float]:
    """Add the top frame's rows, merged or not, to `counts`. Returns its total and its errors as a leaf."""
    frame = pile.frames[pile.height[0] - 1]
    _add(pile, frame.missing_start, frame.missing_end, frame.share, counts)
    _add(pile, frame.start, frame.end, 1.0, counts)
    total = most = 0.0
    for label in range(len(counts)):
        total, most = total + counts[label], max(most, counts[label])
    return total, total - most


@inlined
def _add(pile: Pile, start: int, end: int, share: float, counts: np.ndarray) -> None:
    members, weights = pile.members[start:end], pile.weights[start:end]
    if len(counts) != 2:
        for at in range(len(members)):
            counts[label_of(members[at])] += weights[at] * share
        return
    first, second = counts[0], counts[1]  # in registers, each row need not wait for the last one's store
    for at in range(len(members)):
        weight, label = weights[at] * share, label_of(members[at])
        first, second = first + weight * (1 - label), second + weight * label
    counts[0], counts[1] = first, second


@inlined
def count_node(pile: Pile, draft: Draft) -> None:
    """Set the counts of the top frame's node from its rows."""
    frame = pile.frames[pile.height[0] - 1]
    node, counts = draft.nodes[frame.node], draft.counts[frame.node]
    counts[:] = 0
    node.weight, node.errors = add_up_classes(pile, counts)
    node.rows = frame.end - frame.start + frame.missing_end - frame.missing_start

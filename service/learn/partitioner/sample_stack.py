"""The samples of the nodes that wait for their turn, with a stack of frames that says whose they are.

A node's samples are one slice of the arrays. A split reorders it by branch, with the missing samples first.
A branch that takes no missing samples is used where it lies. One that does is merged with them in its turn.
"""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import inlined
from ...threads import thread_map
from .. import target
from ..arrays import copy
from ..data.entries import POSITION_MASK
from ..data.matrix import TrainingMatrix
from ..data.samples import Samples
from ..data.sorting import fill_entries, sort_entries
from ..params import BuildParams
from ..target import NodeSamples
from .node_buffer import NodeBuffer

FRAME = np.dtype(
    [
        ("node", np.int64),
        ("start", np.int64),
        ("end", np.int64),
        ("sorted", np.int64),  # how many slots have these samples' entries
        ("missing_start", np.int64),  # the parent's samples that lack its attribute, until they are merged
        ("missing_end", np.int64),
        ("share", np.float64),  # of each of those
        ("destination", np.int64),  # where the merged samples go
        ("free", np.int64),  # nothing in the arrays from here on is needed
        ("heaviest", np.int64),  # once partitioned: the heaviest child, and the slice of the others
        ("others_start", np.int64),
        ("others_end", np.int64),
        ("partitioned", np.bool_),
        ("unit_weights", np.bool_),  # whether every weight is 1
    ],
    align=True,
)
Frame = Any
"""One record of FRAME."""

_ROWS_WORTH_A_THREAD = 2048


class SampleStack(NamedTuple):
    samples: np.ndarray  # packed
    weights: np.ndarray
    entries: np.ndarray  # (slots, capacity); within a slice they are in order
    frames: np.ndarray  # FRAME
    height: np.ndarray  # (1,) the frames in use

    @classmethod
    def empty(cls, matrix: TrainingMatrix, rows: int, slots: int) -> "SampleStack":
        """For a node of so many rows, and the entries of so many slots."""
        # Missing values need space to be shared out in.
        capacity = 4 * rows if matrix.columns["has_missing"].any() else rows
        return cls(
            samples=np.empty(capacity, np.int64),
            weights=np.empty(capacity),
            entries=np.empty((slots, capacity), np.int64),
            frames=np.zeros(256, FRAME),
            height=np.zeros(1, np.int64),
        )

    @classmethod
    def of(cls, matrix: TrainingMatrix, samples: Samples, slots: int) -> "SampleStack":
        """One frame, for the root. The caller fills in the entries."""
        rows = len(samples.packed)
        stack = cls.empty(matrix, rows, slots)
        stack.samples[:rows], stack.weights[:rows], stack.height[0] = samples.packed, samples.weights, 1
        root = stack.frames[0]
        root["end"], root["free"], root["sorted"] = rows, rows, slots
        root["unit_weights"] = (samples.weights == 1).all()
        return stack

    @classmethod
    def presorted(cls, matrix: TrainingMatrix, samples: Samples, threads: int) -> "SampleStack":
        """With the entries of every column that has no bins, in order."""
        stack, rows = cls.of(matrix, samples, len(matrix.wide_codes)), len(samples.packed)

        def sort(slot: int) -> None:
            fill_entries(matrix, slot, samples.packed, stack.entries[slot])
            stack.entries[slot, :rows].sort()

        list(thread_map(sort, range(len(stack.entries)), threads if rows > _ROWS_WORTH_A_THREAD else 1))
        return stack

    def pop_subtree(
        self, matrix: TrainingMatrix, classes: int
    ) -> tuple[int, np.ndarray, Samples, "SampleStack"]:
        """Pop the top frame, to build its subtree apart.

        Returns its node, its rows, its samples as those of a table of just these rows, and their stack.
        """
        self.height[0] -= 1
        node, start, end = self.frames[self.height[0]][["node", "start", "end"]].item()
        rows = self.samples[start:end] & POSITION_MASK
        packed = self.samples[start:end] - rows + np.arange(end - start)
        samples = Samples(packed, self.weights[start:end].copy(), classes)
        stack = SampleStack.of(matrix, samples, len(self.entries))
        stack.entries[:, : end - start] = self.entries[:, start:end]
        return node, rows, samples, stack

    def doubled(self) -> "SampleStack":
        arrays = self.samples, self.weights, self.entries
        samples, weights, entries = (np.concatenate([each, np.empty_like(each)], axis=-1) for each in arrays)
        return SampleStack(samples, weights, entries, self.frames, self.height)


@inlined
def top(stack: SampleStack) -> Frame:
    return stack.frames[stack.height[0] - 1]


@inlined
def push(stack: SampleStack, parent: Frame, node: int, start: int, end: int) -> None:
    """A frame for some of the samples of `parent`, which may itself have been popped."""
    stack.height[0] += 1
    frame = top(stack)
    frame.free, frame.sorted, frame.unit_weights = parent.free, parent.sorted, parent.unit_weights
    frame.node, frame.start, frame.end = node, start, end
    frame.missing_start, frame.missing_end, frame.partitioned = 0, 0, False


@inlined
def pop(stack: SampleStack) -> None:
    stack.height[0] -= 1


@inlined
def top_samples(stack: SampleStack) -> NodeSamples:
    start, end = top(stack).start, top(stack).end
    packed, weights = stack.samples[start:end], stack.weights[start:end]
    return NodeSamples(packed, weights, top(stack).unit_weights, stack.entries[: top(stack).sorted], start)


@inlined
def move_top(stack: SampleStack, other: SampleStack) -> None:
    """Make the top frame, which has merged its missing samples, the root of another stack."""
    frame = top(stack)
    start, end = frame.start, frame.end
    copy(stack.samples[start:end], other.samples)
    copy(stack.weights[start:end], other.weights)
    for slot in range(frame.sorted):
        copy(stack.entries[slot, start:end], other.entries[slot])
    push(other, frame, frame.node, 0, end - start)
    top(other).free = end - start
    pop(stack)


@inlined
def sort_top(matrix: TrainingMatrix, stack: SampleStack, scratch: np.ndarray, counts: np.ndarray) -> None:
    """Sort the top frame's samples by each further column for whose histogram they are too few."""
    frame = top(stack)
    samples = stack.samples[frame.start : frame.end]
    while frame.sorted < len(stack.entries) and len(samples) < matrix.sort_below[frame.sorted]:
        fill_entries(matrix, frame.sorted, samples, scratch)
        codes = matrix.columns[matrix.attributes[frame.sorted]].size + 1
        sort_entries(scratch[: len(samples)], counts[:codes], stack.entries[frame.sorted, frame.start :])
        frame.sorted += 1


@inlined
def merge_missing(stack: SampleStack, scratch: np.ndarray) -> bool:
    """Merge the top frame's share of the missing samples into its own. False if they do not fit."""
    frame = top(stack)
    missing = frame.missing_end - frame.missing_start
    if not missing:
        return True
    start, end = frame.destination, frame.destination + missing + frame.end - frame.start
    if end > len(stack.samples):
        return False
    copy(stack.samples[frame.missing_start : frame.missing_end], stack.samples[start:])
    copy(stack.samples[frame.start : frame.end], stack.samples[start + missing :])
    whole, shared = stack.weights[frame.missing_start : frame.missing_end], stack.weights[start:]
    for index in range(missing):
        shared[index] = whole[index] * frame.share
    copy(stack.weights[frame.start : frame.end], stack.weights[start + missing :])
    for slot in range(frame.sorted):
        entries = stack.entries[slot]
        copy(entries[frame.missing_start : frame.missing_end], scratch)
        _merge(scratch[:missing], entries[frame.start : frame.end], entries[start:end])
    frame.start, frame.end, frame.free = start, end, max(frame.free, end)
    frame.missing_start, frame.missing_end, frame.unit_weights = 0, 0, False
    return True


@inlined
def _merge(missing: np.ndarray, known: np.ndarray, merged: np.ndarray) -> None:
    """Merge two sorted lists of entries. The positions of the known move up, to follow the missing."""
    shift, taken = len(missing), 0
    for index in range(len(known)):
        entry = known[index] + shift
        while taken < shift and missing[np.uint64(taken)] < entry:
            merged[np.uint64(index + taken)] = missing[np.uint64(taken)]
            taken += 1
        merged[np.uint64(index + taken)] = entry
    copy(missing[taken:], merged[len(known) + taken :])


@inlined
def add_up_top(params: BuildParams, stack: SampleStack, totals: np.ndarray) -> None:
    """Add the top frame's samples, merged or not, to `totals`."""
    frame = top(stack)
    start, end = frame.missing_start, frame.missing_end
    target.add_samples(params, stack.samples[start:end], stack.weights[start:end], frame.share, totals)
    start, end = frame.start, frame.end
    target.add_samples(params, stack.samples[start:end], stack.weights[start:end], 1.0, totals)


@inlined
def count_node(params: BuildParams, stack: SampleStack, tree: NodeBuffer) -> None:
    """Set the totals, weight and errors of the top frame's node from its samples."""
    frame = top(stack)
    node, totals = tree.nodes[frame.node], tree.totals[frame.node]
    totals[:] = 0
    add_up_top(params, stack, totals)
    node.weight, node.errors, node.scale = target.as_leaf(params, totals)
    node.samples = frame.end - frame.start + frame.missing_end - frame.missing_start


@inlined
def count_whole_samples(frame: Frame) -> int:
    """How many samples a frame has if each of them weighs 1, and otherwise −1."""
    return frame.end - frame.start if frame.unit_weights and frame.missing_start == frame.missing_end else -1

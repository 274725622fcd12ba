"""All that the kernels need to build one tree.

Kernels cannot allocate. One that needs more space returns a status, is given the space, and is called again.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...kernels import inlined
from ..data.matrix import MAX_BINS, TrainingMatrix
from ..params import BuildParams
from .node_buffer import NODES, ROUTES, NodeBuffer, enlarged
from .sample_stack import SampleStack

CELLS_BETWEEN_PAUSES = 10_000_000

BUCKET = np.dtype(
    [("key", np.int64), ("child", np.int64), ("size", np.int64), ("start", np.int64), ("weight", np.float64)]
)
"""The samples of one branch."""
MISSING = 0
"""The bucket of the samples that go down every branch."""


class Status(IntEnum):
    OK = 0
    PAUSED = 1  # so that Python can report progress, or cancel the build
    SAMPLES_FULL = 2
    NODES_FULL = 3
    FRAMES_FULL = 4
    SUBTREE = 5  # the top frame is a good size for another thread
    CRITERION_RAISED = 6


class PartitionBuffers(NamedTuple):
    moves: np.ndarray  # by position: where each sample went, for the entries to follow
    scratch: np.ndarray  # (2, rows): samples or entries on their way to a new position
    weights: np.ndarray  # likewise
    bucket_of: np.ndarray  # by key + 1; zero between calls
    side_of: np.ndarray  # by category: its side + 1; zero between calls
    buckets: np.ndarray  # BUCKET, for the widest possible split
    cursors: np.ndarray  # by bucket
    counts: np.ndarray  # by code, for sorting

    @classmethod
    def of(cls, matrix: TrainingMatrix, rows: int) -> "PartitionBuffers":
        bucket_of, side_of = np.zeros((2, matrix.max_categories + 3), np.int32)
        branches = min(rows, matrix.max_categories) + 3
        return cls(
            moves=np.empty(rows, np.int32),
            scratch=np.empty((2, rows), np.int64),
            weights=np.empty((2, rows)),
            bucket_of=bucket_of,
            side_of=side_of,
            buckets=np.empty(branches, BUCKET),
            cursors=np.empty(branches, np.int64),
            counts=np.empty(MAX_BINS + 1, np.uint32),
        )


class Workspace(NamedTuple):
    matrix: TrainingMatrix
    params: BuildParams
    stack: SampleStack
    tree: NodeBuffer
    buffers: PartitionBuffers

    def with_capacity(self, status: int) -> "Workspace":
        stack, branches = self.stack, len(self.buffers.buckets)
        if status == Status.FRAMES_FULL:
            stack = stack._replace(frames=enlarged(stack.frames, len(stack.frames), branches))
        elif status == Status.SAMPLES_FULL:
            stack = stack.doubled()
        return self._replace(stack=stack, tree=self.tree.with_capacity(branches))


@inlined
def check_capacity(work: Workspace) -> int:
    """OK if the widest possible split fits, and otherwise what is full."""
    tree, branches = work.tree, len(work.buffers.buckets)
    if work.stack.height[0] + branches > len(work.stack.frames):
        return Status.FRAMES_FULL.value
    if tree.used[NODES] + branches > len(tree.nodes) or tree.used[ROUTES] + branches > len(tree.routes):
        return Status.NODES_FULL.value
    return Status.OK.value

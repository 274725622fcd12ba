"""Running the kernels for one tree: allocating for them, sharing out subtrees, and reporting progress."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from ...errors import Refusal
from ...tree import Nodes
from ..data.matrix import TrainingMatrix
from ..data.samples import Samples
from ..params import BuildParams
from ..partitioner.node_buffer import NodeBuffer
from ..partitioner.sample_stack import SampleStack
from ..partitioner.workspace import PartitionBuffers, Status, Workspace
from ..pruning.error_based import collapse, prune
from ..splitter.splitter import Splitter
from .grow import Limits, grow
from .subtree_pool import SubtreePool

MIN_SUBTREE_ROWS = 1024
"""Fewer are not worth handing to another thread."""
_MIN_CELLS_FOR_SUBTREES = 200_000
_SUBTREE_ROWS = 125_000
"""The memory of larger subtrees would come fresh from the system each time, and be cleared first."""

Progress = Callable[[float], None]
"""Is told of each further share of the weight that reaches leaves. It may raise to stop the build."""


class TreeBuilder:
    def __init__(
        self, matrix: TrainingMatrix, params: BuildParams, samples: Samples, on_progress: Progress
    ) -> None:
        self.matrix, self.params, self.samples, self.on_progress = matrix, params, samples, on_progress
        self.weight = float(samples.weights.sum())

    def build(self, threads: int) -> Nodes:
        """A large table is cut into the same subtrees whatever the threads, so not even rounding differs."""
        rows = len(self.samples.packed)
        is_large = rows * len(self.matrix.columns) > _MIN_CELLS_FOR_SUBTREES and rows > 8 * MIN_SUBTREE_ROWS
        with closing(SubtreePool(threads)) as pool:
            # The stack is most of a build's memory. No name holds it, so it is freed before pruning.
            tree = self._grow(
                SampleStack.presorted(self.matrix, self.samples, threads), 0, pool if is_large else None
            )
            for placeholder, subtree in pool.results():
                tree = tree.grafted(placeholder, subtree)
        return self._prune(tree).to_nodes(self.matrix)

    def _build_subtree(
        self, rows: np.ndarray, samples: Samples, stack: SampleStack, depth: int
    ) -> NodeBuffer:
        """On a copy of its rows, which lie close together and so stay in the cache."""
        quantities = self.params.quantities[rows] if self.params.regression else self.params.quantities
        share = samples.weights.sum() / self.weight
        builder = TreeBuilder(
            self.matrix.of_rows(rows),
            self.params._replace(quantities=quantities),
            samples,
            lambda own_share: self.on_progress(share * own_share),
        )
        return builder._prune(builder._grow(stack, depth, None))

    def _grow(self, stack: SampleStack, depth: int, pool: SubtreePool | None) -> NodeBuffer:
        """With a pool, nodes of a middling size stay leaves here, and the pool builds their subtrees."""
        matrix, width, rows = self.matrix, self.params.width, int(stack.frames[0]["end"])
        limits = self._limits(rows, in_subtrees=pool is not None)
        small = SampleStack.empty(matrix, min(limits.small, rows), slots=len(matrix.sort_below))
        root = NodeBuffer.with_root(width, rows // 4 + 64, depth)
        work = Workspace(matrix, self.params, stack, root, PartitionBuffers.of(matrix, rows))
        del stack, root  # the workspace may replace them with larger ones
        splitter, status = Splitter.of(matrix, rows, width), Status.PAUSED
        while status != Status.OK:
            if small.height[0]:  # the status is about the stack that is in use
                enlarged = work._replace(stack=small).with_capacity(status)
                work, small = enlarged._replace(stack=work.stack), enlarged.stack
            else:
                work = work.with_capacity(status)
            status, in_leaves = grow(work, small, splitter, limits)
            self.on_progress(in_leaves / self.weight)
            if status == Status.CRITERION_RAISED:
                message = "The criterion's plug-in raised an exception."
                raise Refusal("broken_plugin", message, option="criterion")
            if pool and status == Status.SUBTREE:
                self._hand_over(work, pool)
        return work.tree

    def _limits(self, rows: int, in_subtrees: bool) -> Limits:
        largest_share = min(max(_SUBTREE_ROWS / rows, 1 / 32), 1 / 5)
        return Limits(
            small=int(self.matrix.sort_below[len(self.matrix.wide_codes) :].max(initial=0)),
            subtree_samples=(MIN_SUBTREE_ROWS, rows // 2 if in_subtrees else 0),
            # By their samples alone, a tree that shares samples among branches would have countless subtrees.
            subtree_weights=(self.weight / 256, self.weight * largest_share),
        )

    def _hand_over(self, work: Workspace, pool: SubtreePool) -> None:
        placeholder, rows, samples, stack = work.stack.pop_subtree(self.matrix, self.samples.classes)
        depth = int(work.tree.nodes[placeholder]["depth"])
        pool.submit(placeholder, partial(self._build_subtree, rows, samples, stack, depth))

    def _prune(self, tree: NodeBuffer) -> NodeBuffer:
        if not self.params.error_pruning:
            return tree
        collapse(tree)
        stack = SampleStack.of(self.matrix, self.samples, slots=0)
        buffers = PartitionBuffers.of(self.matrix, len(self.samples.packed))
        work = Workspace(self.matrix, self.params, stack, tree, buffers)
        while (status := prune(work, np.empty(self.params.width))) != Status.OK:
            self.on_progress(0)
            work = work.with_capacity(status)
        return work.tree

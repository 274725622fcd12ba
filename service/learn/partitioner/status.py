"""Kernels cannot allocate. One that needs more space returns a status, is given it, and is called again."""

from enum import IntEnum

from ...kernels import inlined
from .node_buffer import NODES, ROUTES, NodeBuffer, enlarged
from .sample_stack import SampleStack

CELLS_BETWEEN_PAUSES = 10_000_000


class Status(IntEnum):
    OK = 0
    PAUSED = 1  # so that Python can report progress, or cancel the build
    SAMPLES_FULL = 2
    NODES_FULL = 3
    FRAMES_FULL = 4
    SUBTREE = 5  # the top frame is a good size for another thread
    CRITERION_RAISED = 6


@inlined
def check_capacity(stack: SampleStack, tree: NodeBuffer, branches: int) -> int:
    """OK if a split into so many branches fits, and otherwise what is full."""
    if stack.height[0] + branches > len(stack.frames):
        return Status.FRAMES_FULL.value
    if tree.used[NODES] + branches > len(tree.nodes) or tree.used[ROUTES] + branches > len(tree.routes):
        return Status.NODES_FULL.value
    return Status.OK.value


def add_capacity(
    status: int, stack: SampleStack, tree: NodeBuffer, branches: int
) -> tuple[SampleStack, NodeBuffer]:
    if status == Status.FRAMES_FULL:
        stack = stack._replace(frames=enlarged(stack.frames, len(stack.frames), branches))
    elif status == Status.SAMPLES_FULL:
        stack = stack.doubled()
    return stack, tree.with_capacity(branches)

"""C4.5's pruning: collapse what does not help in training, then cut or raise by estimated error."""

import numpy as np

from ..kernels import inlined, kernel
from ..tree import LEAF, TOLERANCE
from .data import Data
from .divide import Purpose, Sorter, Stop, divide, lack_of_room
from .draft import BLENDED, NODES, NONE, Draft, make_leaf, put_in_place
from .estimate import SLACK, estimate_errors
from .grow import CELLS_BETWEEN_PAUSES
from .pile import Pile, add_up_classes, copy, count_node, push, take_missing
from .rules import Rules


@kernel
def collapse(draft: Draft) -> None:
    for index in range(draft.used[NODES] - 1, -1, -1):
        node = draft.nodes[index]
        if node.pruned:
            continue
        node.grown_errors = node.errors if node.attribute == LEAF else 0.0
        child = node.first_child
        while child != NONE:
            node.grown_errors += draft.nodes[child].grown_errors
            child = draft.nodes[child].sibling
        if node.grown_errors >= node.errors - 0.001:
            make_leaf(draft, index)


@kernel
def prune(data: Data, rules: Rules, pile: Pile, draft: Draft, sorter: Sorter, counts: np.ndarray) -> int:
    """Work through the pile's frames, children before parents. `counts` is scratch space, by class."""
    effort = 0
    while pile.height[0]:
        if effort > CELLS_BETWEEN_PAUSES:
            return Stop.PAUSED.value
        stop = lack_of_room(pile, draft, sorter)
        if stop:
            return stop
        frame = pile.frames[pile.height[0] - 1]
        node = draft.nodes[frame.node]
        effort += 8 * node.rows
        if frame.divided:
            stop = _decide(data, rules, pile, draft, sorter, counts)
            if stop != Stop.DONE.value:
                return stop
            continue
        rows, weight = node.rows, node.weight
        count_node(pile, draft)
        # Raising only ever adds rows, so the same number and weight mean the same rows.
        if node.rows != rows or abs(node.weight - weight) > 1e-11 * weight:
            node.raised, node.pruned = True, False
        if node.attribute == LEAF:
            node.estimate, node.pruned = estimate_errors(node.weight, node.errors, rules), True
        if node.pruned:
            pile.height[0] -= 1
        elif take_missing(pile, sorter.words):
            divide(data, pile, draft, sorter, Purpose.PRUNE, 0.0)
        else:
            return Stop.PILE_FULL.value
    return Stop.DONE.value


@inlined
def _decide(data: Data, rules: Rules, pile: Pile, draft: Draft, sorter: Sorter, counts: np.ndarray) -> int:
    """Keep the top frame's node, make it a leaf, or put its heaviest child in its place."""
    frame = pile.frames[pile.height[0] - 1]
    node = draft.nodes[frame.node]
    node.blends = data.columns[node.attribute].has_missing and node.missing_key == BLENDED
    as_is, child = 0.0, node.first_child
    while child != NONE:
        as_is += draft.nodes[child].estimate
        node.blends |= draft.nodes[child].blends
        child = draft.nodes[child].sibling
    as_leaf, raised = estimate_errors(node.weight, node.errors, rules), np.inf
    if rules.raising and frame.heaviest != NONE and draft.nodes[frame.heaviest].attribute != LEAF:
        height = pile.height[0]
        stop, raised = _try_raising(data, rules, pile, draft, sorter, counts, as_is + SLACK + TOLERANCE)
        pile.height[0] = height
        if stop != Stop.DONE.value:
            return stop

    if as_leaf - min(as_is, raised) - SLACK <= TOLERANCE:
        make_leaf(draft, frame.node)
        as_is = as_leaf
    elif raised - as_is - SLACK <= TOLERANCE:
        grown_errors = node.grown_errors
        put_in_place(draft, frame.node, draft, frame.heaviest)
        node.grown_errors, frame.divided = grown_errors, False
        return Stop.DONE.value
    node.estimate, node.pruned = as_is, True
    pile.height[0] -= 1
    return Stop.DONE.value


@inlined
def _try_raising(
    data: Data, rules: Rules, pile: Pile, draft: Draft, sorter: Sorter, counts: np.ndarray, limit: float
) -> tuple[int, float]:
    """Estimate the errors of the top frame's rows in its heaviest child's subtree, giving up past `limit`."""
    height = pile.height[0]
    parent = pile.frames[height - 1]
    # Where no row is shared out, the child's own rows would land where they are: send only the others.
    adding = not draft.nodes[parent.node].blends
    total = draft.nodes[parent.heaviest].estimate if adding else 0.0
    push(
        pile,
        parent.heaviest,
        parent.heaviest_end if adding else parent.start,
        parent.end,
        parent.free,
        parent.unit,
    )
    while pile.height[0] > height and total <= limit:
        stop = lack_of_room(pile, draft, sorter)
        if stop:
            return stop, 0.0
        frame = pile.frames[pile.height[0] - 1]
        if frame.node != NONE and draft.nodes[frame.node].attribute != LEAF:
            if not take_missing(pile, sorter.words):
                return Stop.PILE_FULL.value, 0.0
            divide(data, pile, draft, sorter, Purpose.TRY, 0.0)
            continue
        counts[:] = 0
        if adding and frame.node != NONE:
            copy(draft.counts[frame.node], counts)
            total -= draft.nodes[frame.node].estimate
        weight, errors = add_up_classes(pile, counts)
        total += estimate_errors(weight, errors, rules)
        pile.height[0] -= 1
    return Stop.DONE.value, total
